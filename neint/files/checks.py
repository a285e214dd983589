"""Refuses text that is not what the user says it is, before any work is spent on it."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from neint.files.kinds import LINES_TO_TELL, check_plain
from neint.languages import Language, Pair, find_language
from neint.runtime.errors import UserError
from neint.runtime.progress import warn
from neint.text.words import WORD

_SAMPLE = 500
"""A long file's sample has at least this many lines, and fewer than twice as many."""
ENOUGH_TO_JUDGE = 10
"""Fewer lines say too little about a text's language to refuse it."""
_LEAST_SHARE_IN_SCRIPT = 0.25
_WORDS_OF_A_SENTENCE, _CHARACTERS_TO_COUNT_WORDS_IN = 5, 200
_CHARACTERS_TO_IDENTIFY = 20_000


class Survey(NamedTuple):
    """What one pass over a file's lines shows."""

    name: str
    lines: int
    size: int
    """Bytes of UTF-8."""
    digest: str
    """Of the text, however the file encodes or compresses it."""
    sample: list[str]
    """Lines from all over the file."""
    opening: list[str]
    """Its first few lines."""
    is_extracted: bool = False
    """The lines are the plain text of a document."""


class Surveyor:
    """Passes lines on and surveys them as they go by, so that a pipe can be read once."""

    def __init__(self, name: object, lines: Iterable[str]) -> None:
        self._name, self._lines = str(name), iter(lines)
        self._digest, self._size, self._count, self._stride = sha256(), 0, 0, 1
        self._sample: list[str] = []
        self._opening: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while batch := self._advance():
            yield from batch

    def _advance(self) -> list[str]:
        """Read a batch. The sample takes every n-th line, and n doubles whenever it is full."""
        if batch := list(islice(self._lines, _SAMPLE)):
            self._opening = self._opening or batch[:LINES_TO_TELL]
            self._digest.update(data := "\n".join([*batch, ""]).encode())
            first_sampled = -self._count % self._stride
            self._sample += batch[first_sampled :: self._stride]
            if len(self._sample) >= 2 * _SAMPLE:
                self._sample, self._stride = self._sample[::2], 2 * self._stride
            self._size += len(data)
            self._count += len(batch)
        return batch

    def finish(self) -> Survey:
        while self._advance():
            pass
        digest = self._digest.hexdigest()
        return Survey(self._name, self._count, self._size, digest, self._sample, self._opening)


def survey(name: object, lines: Iterable[str]) -> Survey:
    return Surveyor(name, lines).finish()


def check_language(text: Survey, language: Language) -> None:
    if not _in_script(text, language):
        raise UserError(
            f"{text.name} does not look like {language.name}: most of its lines have no "
            "letter of that script. Check the language and the order of the files."
        )


def check_lengths(first: Survey, second: Survey, parts: str = "lines") -> None:
    if first.lines != second.lines:
        raise UserError(
            f"{first.name} has {first.lines:,} {parts} but {second.name} has {second.lines:,}. "
            f"Parallel files need their {parts} to correspond one to one."
        )


def check_parallel(source: Survey, target: Survey, pair: Pair) -> None:
    for side in (source, target):
        check_plain(side.name, side.opening)
    check_lengths(source, target)
    if not source.lines:
        raise UserError(f"{source.name} and {target.name} are empty.")
    check_direction(source, target, pair)
    check_sentences(source, pair.source)
    check_sentences(target, pair.target)


def check_sentences(text: Survey, language: Language) -> None:
    """All the checks of one side, for text that scores are computed from."""
    if not text.is_extracted:
        check_plain(text.name, text.opening)
    check_language(text, language)
    if text.lines >= ENOUGH_TO_JUDGE and not any(map(str.isalpha, "".join(text.sample))):
        raise UserError(
            f"{text.name} has no words, only blank lines or numbers. If it is a column of a table, "
            "name the columns in a header such as source<TAB>target."
        )
    doubt_language(text, language)


def doubt_language(text: Survey, language: Language) -> None:
    """Close languages are hard to tell apart, so this only warns."""
    found = find_language(_identify(text) or "")
    if found and found.code != language.code and _is_identifiable(language):
        warn(
            f"{text.name} reads as {found.name}, not {language.name}. "
            "Check the language and the order of the files."
        )


def check_direction(source: Survey, target: Survey, pair: Pair) -> None:
    if _looks_swapped(source, target, pair):
        raise UserError(
            f"Source and target look swapped: {source.name} reads as {pair.target.name} "
            f"and {target.name} as {pair.source.name}, but the pair is {pair}."
        )
    check_language(source, pair.source)
    check_language(target, pair.target)


def _in_script(text: Survey, language: Language) -> bool:
    worded = [line for line in text.sample if any(map(str.isalpha, line))]
    matching = sum(language.is_script_of(line) for line in worded)
    return len(worded) < ENOUGH_TO_JUDGE or matching > _LEAST_SHARE_IN_SCRIPT * len(worded)


def _looks_swapped(source: Survey, target: Survey, pair: Pair) -> bool:
    if str(pair.source) == str(pair.target):
        return False
    if set(pair.source.scripts).isdisjoint(pair.target.scripts):
        as_given = _in_script(source, pair.source) and _in_script(target, pair.target)
        return not as_given and _in_script(source, pair.target) and _in_script(target, pair.source)
    return (_identify(target), _identify(source)) == pair.codes


def _identify(text: Survey) -> str | None:
    sentences = list(filter(_is_sentence, text.sample))
    if len(sentences) < ENOUGH_TO_JUDGE:
        return None  # names and phrases do not give their language away
    from py3langid import classify

    return classify("\n".join(sentences)[:_CHARACTERS_TO_IDENTIFY])[0]


def _is_sentence(line: str) -> bool:
    return len(WORD.findall(line[:_CHARACTERS_TO_COUNT_WORDS_IN])) >= _WORDS_OF_A_SENTENCE


def _is_identifiable(language: Language) -> bool:
    """The identifier knows a language only in its usual script."""
    from py3langid import rank

    return str(language) in (code for code, _ in rank(""))
