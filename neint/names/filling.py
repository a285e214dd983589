"""Finds the translation to write for each name, and says where it came from."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ne_translator.names import NameTable, Table, lookup_key
from ne_translator.ranking import Parts, RankingTranslator, Rules, copy_of
from ne_translator.spelling import NameModel
from ne_translator.translator import Candidate, NameTranslator
from neint.files.name_lists import load_table
from neint.languages import Language
from neint.names.knowledge import Knowledge, NameFiles

_CANDIDATES_FOR_A_FORBIDDEN_NAME = 5


class Request(NamedTuple):
    """A name to translate, and the place of its sentence in the batch."""

    sentence: int
    name: str
    type: str


class FilledPart(NamedTuple):
    name: str
    filling: str
    origin: str


class Filling(NamedTuple):
    text: str
    origin: str
    """A table, `pinyin`, `model`, `copy` or `document`. Of several parts, the last one's."""
    parts: Sequence[FilledPart] = ()
    """Of a name that was translated word by word."""


Fill = Callable[[Sequence[Request]], list[Filling]]


def make_fill(knowledge: Knowledge, files: NameFiles, model: NameModel | None) -> Fill:
    """With a memory, the sources of names are weighed. Otherwise they are tried in order."""
    pair = knowledge.pair
    tables: dict[str, Table] = {
        "dictionary": knowledge.dictionary,
        "lexicon": load_table(files.lexicon),
        "names": load_table(files.names),
        # Where a name can be copied, that does better than a guess.
        "guesses": NameTable() if pair.shares_script else load_table(files.guesses),
    }
    in_order = NameTranslator(tables, model, pair.needs_spelling)
    fill = _by_ranking(knowledge, model) if files.memory else _by_look_up(in_order, pair.source)
    return _without_forbidden(fill, knowledge, in_order) if knowledge.dictionary else fill


def make_untrained_fill(knowledge: Knowledge, model: NameModel | None = None) -> Fill:
    """From the dictionary, memory and rules, and a name model if the user brings one."""
    fill = _by_ranking(knowledge, model)
    others = NameTranslator({}, model, knowledge.pair.needs_spelling)
    return _without_forbidden(fill, knowledge, others) if knowledge.dictionary else fill


def _by_ranking(knowledge: Knowledge, model: NameModel | None) -> Fill:
    pair = knowledge.pair
    rules = Rules(knowledge.memory, pair.needs_spelling, pair.uses_pinyin)
    translator = RankingTranslator(knowledge.dictionary, rules, model)

    def joined(request: Request, parts: Parts) -> Filling:
        if all(found.origin == "copy" for _, found in parts):  # with its own spaces and dots
            return Filling(*copy_of(request.name))
        if len(parts) == 1:
            return Filling(*parts[0][1])
        filled = [FilledPart(word, *found) for word, found in parts]
        is_person = request.type not in ("LOC", "ORG")
        text = pair.target.join_name([part.filling for part in filled], is_person=is_person)
        return Filling(text, filled[-1].origin, filled)

    def fill(requests: Sequence[Request]) -> list[Filling]:
        found = translator.translate([(one.name, one.type) for one in requests])
        return list(map(joined, requests, found))

    return fill


def _by_look_up(translator: NameTranslator, source: Language) -> Fill:
    def fill(requests: Sequence[Request]) -> list[Filling]:
        asked = [(_as_listed(one, translator.tables, source), one.type) for one in requests]
        return [Filling(*candidates[0]) for candidates in translator.translate(asked)]

    return fill


def _as_listed(request: Request, tables: Mapping[str, Table], source: Language) -> str:
    """The name as the tagger marked it if a table has that, or else without its grammar."""
    name = request.name
    for form in (name, source.without_possessive(name), source.bare(name)):
        if any(table.variants(form) for table in tables.values()):
            return form
    # An organisation's name may end in a possessive, as McDonald's does.
    return source.without_article(name) if request.type == "ORG" else source.bare(name)


def _without_forbidden(fill: Fill, knowledge: Knowledge, others: NameTranslator) -> Fill:
    def allowed(request: Request, filling: Filling) -> Filling:
        entries = knowledge.dictionary.entries(request.name)
        banned = {lookup_key(name.target).casefold() for name in entries.forbidden}
        if lookup_key(filling.text).casefold() not in banned:
            return filling
        remembered = knowledge.memory.entries.get(lookup_key(request.name))
        candidates = (
            [Candidate(text, "lexicon") for text in remembered.targets] if remembered else []
        )
        asked = [(request.name, request.type)]
        candidates += others.translate(asked, nbest=_CANDIDATES_FOR_A_FORBIDDEN_NAME)[0]
        left = (one for one in candidates if lookup_key(one.text).casefold() not in banned)
        return Filling(*next(left, copy_of(request.name)))

    return lambda requests: list(map(allowed, requests, fill(requests)))
