"""What names gain, and the rest of a line loses, when a translator is made to obey them.

Each command translates plainly and with `hybrid`, and scores both.

  entities TRANSLATOR PAIR REFERENCES DICTIONARY   XC-Translate's lines that have an entry
  terms TRANSLATOR PAIR DATA                       WMT25's terminology task, a term list a line
  news TRANSLATOR PAIR SRC REF                     with no dictionary
  oracle TRANSLATOR PAIR SRC REF NAMES             the long lines that have several of the names
"""

import json
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sacrebleu import BLEU, CHRF

import neint
from ne_translator.names import Name
from neint.backends import open_backend
from neint.backends.base import Options
from neint.files.entity_mt import parse_test_set
from neint.files.lines import load_lines
from neint.files.name_lists import save_names
from neint.languages import Pair
from neint.methods.base import Translation
from neint.methods.baseline import Baseline
from neint.names.dictionary import Dictionary, Entries
from neint.names.knowledge import Knowledge
from neint.names.obedience import Targets
from neint.text.sentence import Sentence
from neint.translation.steering import SteeredSystem

_WORDS_OF_A_LONG_LINE, _SEVERAL_NAMES = 25, 2


class Line(NamedTuple):
    source: str
    references: list[str]
    wanted: Sequence[Entries] = ()
    mentions: Sequence[str] = ()
    listed: Sequence[Entries] = ()
    """The task's own terms, of which the source lacks a few, as `Download` lacks load."""


def entities(translator: str, pair: Pair, references: str, names: str) -> None:
    dictionary = Dictionary.read(names, pair)
    lines = [
        Line(
            one.source,
            [to.translation for to in one.targets],
            wanted,
            [to.mention for to in one.targets],
        )
        for one in parse_test_set(references, load_lines(references)).references
        if (wanted := _wanted(dictionary, one.source))
    ]
    _compare(translator, pair, lines, _hybrid(translator, pair, lines, names))


def oracle(translator: str, pair: Pair, source: str, reference: str, names: str) -> None:
    dictionary = Dictionary.read(names, pair)
    lines = [
        Line(text, [right], wanted)
        for text, right in zip(load_lines(source), load_lines(reference), strict=True)
        if len(wanted := _wanted(dictionary, text)) >= _SEVERAL_NAMES
        and len(text.split()) >= _WORDS_OF_A_LONG_LINE
    ]
    _compare(translator, pair, lines, _hybrid(translator, pair, lines, names))


def news(translator: str, pair: Pair, source: str, reference: str) -> None:
    both = zip(load_lines(source), load_lines(reference), strict=True)
    lines = [Line(text, [right]) for text, right in both]
    _compare(translator, pair, lines, _hybrid(translator, pair, lines, None))


def terms(translator: str, pair: Pair, data: str) -> None:
    rows = list(map(json.loads, load_lines(data)))
    lists = [[Name(*term) for term in row["proper"].items()] for row in rows]
    lines = [
        Line(
            row[pair.source.code],
            [row[pair.target.code]],
            _wanted(Dictionary.of(own, pair.source), row[pair.source.code]),
            listed=[Entries([term], []) for term in own],
        )
        for row, own in zip(rows, lists, strict=True)
    ]
    found: dict[int, Translation] = {}
    with TemporaryDirectory() as scratch:
        for group in _sharing_a_dictionary(lines, lists, pair):
            names = dict.fromkeys(term for at in group for term in lists[at])
            save_names(file := Path(scratch, "terms.tsv"), [("source", "target", "type"), *names])
            outputs = _hybrid(translator, pair, [lines[at] for at in group], str(file))
            found |= dict(zip(group, outputs, strict=True))
    _compare(translator, pair, lines, [found[at] for at in range(len(lines))])


def _sharing_a_dictionary(
    lines: list[Line], lists: list[list[Name]], pair: Pair
) -> list[list[int]]:
    """Groups in which each line has no term of another's that is not its own too."""
    dictionaries = [Dictionary.of(own, pair.source) for own in lists]

    def intrudes(one: int, other: int) -> bool:
        met = _wanted(dictionaries[one], lines[other].source)
        return any(entries.allowed[0] not in lists[other] for entries in met)

    groups: list[list[int]] = []
    for at in range(len(lines)):
        free = (
            one for one in groups if not any(intrudes(at, to) or intrudes(to, at) for to in one)
        )
        if group := next(free, None):
            group.append(at)
        else:
            groups.append([at])
    return groups


def _wanted(dictionary: Dictionary, text: str) -> list[Entries]:
    return [occurrence.entries for occurrence in dictionary.find(text)]


def _hybrid(translator: str, pair: Pair, lines: list[Line], names: str | None) -> list[Translation]:
    opened = neint.Translator(translator, pair=pair.tag, dictionary=names)
    return opened.explain([line.source for line in lines])


def _compare(translator: str, pair: Pair, lines: list[Line], hybrid: list[Translation]) -> None:
    backend = open_backend(translator, Options(pair))
    system = SteeredSystem(backend, Baseline(), Knowledge(pair))
    sources = [Sentence(line.source) for line in lines]
    plain = system.translate(sources, system.new_document(), beam=backend.beam)
    changed = sum(one.text != other.text for one, other in zip(plain, hybrid, strict=True))
    print(f"{len(lines):,} lines, of which {changed:,} changed")
    for name, translations in (("plain", plain), ("hybrid", hybrid)):
        print(name, _scores(pair, lines, [one.text for one in translations]))
    print("carriers", dict(Counter(name.carrier for one in hybrid for name in one.tags)))


def _scores(pair: Pair, lines: list[Line], outputs: list[str]) -> str:
    most = max(len(line.references) for line in lines)
    padded = [[*line.references, *[None] * (most - len(line.references))] for line in lines]
    references = list(map(list, zip(*padded, strict=True)))
    metrics = {"BLEU": BLEU(), "chrF": CHRF(), "chrF++": CHRF(word_order=2)}
    scores = {name: one.corpus_score(outputs, references).score for name, one in metrics.items()}
    if most > 1:
        scores["chrF, first reference"] = CHRF().corpus_score(outputs, references[:1]).score
    all_entries = (entries for line in lines for entries in (*line.wanted, *line.listed))
    targets, both = Targets(all_entries, pair.target), list(zip(lines, outputs, strict=True))

    def obeyed(entries: Entries, text: str) -> bool:
        return bool(targets.check([entries], text)[0].allowed)

    shares = {
        "obeyed": [
            bool(one.allowed) for line, text in both for one in targets.check(line.wanted, text)
        ],
        "listed": [obeyed(entries, text) for line, text in both for entries in line.listed],
        "as a substring": [
            _has_any(text, [name.target for name in entries.allowed])
            for line, text in both
            for entries in line.listed or line.wanted
        ],
        "M-ETA": [_has_any(text, line.mentions) for line, text in both if line.mentions],
    }
    scores |= {
        f"{name} (of {len(hits):,})": 100 * sum(hits) / len(hits)
        for name, hits in shares.items()
        if hits
    }
    return ", ".join(f"{name} {score:.2f}" for name, score in scores.items())


def _has_any(text: str, names: Sequence[str]) -> bool:
    return any(name.casefold() in text.casefold() for name in names)


_COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (entities, terms, news, oracle)
}

if __name__ == "__main__":
    name, translator, languages, *files = sys.argv[1:]
    _COMMANDS[name](translator, Pair.parse(languages), *files)
