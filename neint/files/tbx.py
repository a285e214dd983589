"""Term bases in TBX, of 2008 or of 2019, in any dialect."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ne_translator.names import FORBIDDEN, Name, normalise
from neint.files.limits import NAME_LIST
from neint.files.lines import StrPath
from neint.files.variants import pick_pairs
from neint.files.xml import entries, language_code, name_of_tag
from neint.languages import Language, Pair, find_language

_CONCEPTS = {"termEntry", "conceptEntry", "entry"}
_LANGUAGE_SECTIONS = {"langSet", "langSec"}
_TERM_SECTIONS = {"tig", "ntig", "termSec"}
_STATUSES = {
    "administrativeStatus",
    "normativeAuthorization",
    "termStatus",
    "usageStatus",
    "status",
}
_NOT_TO_USE = ("deprecated", "superseded", "obsolete", "notrecommended", "forbidden", "rejected")


class _Term(NamedTuple):
    text: str
    status: str
    """In lower case, and without spaces."""


def read_tbx(path: StrPath, pair: Pair) -> Iterator[Name]:
    """Each of a concept's source terms with each of its targets, the preferred one first."""
    concepts = list(map(_by_language, entries(path, _CONCEPTS, NAME_LIST)))
    picked = pick_pairs(path, pair, Counter(map(tuple, concepts)))
    for concept in concepts:
        if languages := picked.get(tuple(concept)):
            sources, targets = (concept[language] for language in languages)
            targets.sort(key=lambda term: not term.status.startswith("preferred"))
            for source, _ in sources:
                for target, status in targets:
                    type = FORBIDDEN if status.startswith(_NOT_TO_USE) else None
                    yield Name(source, target, type)


def _by_language(concept: Element) -> dict[Language, list[_Term]]:
    found: dict[Language, list[_Term]] = {}
    for section in concept:
        language = find_language(language_code(section))
        if language and name_of_tag(section) in _LANGUAGE_SECTIONS:
            terms = (_term(one) for one in section if name_of_tag(one) in _TERM_SECTIONS)
            found.setdefault(language, []).extend(term for term in terms if term.text)
    return {language: terms for language, terms in found.items() if terms}


def _term(section: Element) -> _Term:
    term = section.find(".//{*}term")
    notes = (one for one in section.iter() if {name_of_tag(one), one.get("type")} & _STATUSES)
    status = next((note.text or "" for note in notes), "")
    text = "" if term is None else "".join(term.itertext())
    return _Term(normalise(text), "".join(status.lower().split()))
