"""Tagged text in the formats that other tools read."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from ne_translator.engine import Progress, no_progress
from neint.files.annotations import json_line
from neint.files.cells import row_of
from neint.files.checks import check_language, survey
from neint.languages import parse_language
from neint.methods.factors import IOB, SourceFactors
from neint.methods.inline import enclose
from neint.names.tagging import ToTag, tagging
from neint.ner.choices import choose_taggers
from neint.runtime.hardware import DeviceChoice
from neint.text.sentence import Sentence, Span, Stretch
from neint.text.words import TOKEN, WORD, join_words

_GOES_ON = "@@"


class Piece(NamedTuple):
    """A token of text that came split, and what it spells of the whole line."""

    text: str
    place: Span


class Annotation(NamedTuple):
    sentence: Sentence
    pieces: list[Piece] | None = None

    def stretches(self) -> list[Stretch[str]]:
        """The tokens by entity. A given piece belongs to the first entity that it overlaps."""
        if self.pieces is None:
            return self.sentence.stretches(WORD.findall)

        def owner(piece: Piece) -> Span | None:
            return next(filter(piece.place.overlaps, self.sentence.entities), None)

        return [
            Stretch([piece.text for piece in run], entity)
            for entity, run in groupby(self.pieces, owner)
        ]

    def jsonl(self) -> str:
        return json_line(self.sentence)

    def conll(self) -> str:
        rows = (
            (word, f"{'I' if index else 'B'}-{entity.type}" if entity else "O")
            for words, entity in self.stretches()
            for index, word in enumerate(words)
        )
        return "".join(f"{row_of(row)}\n" for row in rows)

    def factors(self, classes: Literal["fine", "coarse"] = "fine") -> list[str]:
        """The tokens, their classes and their IOB tags: a line for each of Sockeye's files."""
        stretches = self.stretches()
        values, iob = SourceFactors(classes=classes).streams(stretches)
        tokens = [token for tokens, _ in stretches for token in tokens]
        return [
            " ".join(stream) for stream in (tokens, map(str, values), [IOB[value] for value in iob])
        ]

    def inline(self) -> str:
        return " ".join(enclose(self.stretches(), str))


def annotate(
    lines: Iterable[str],
    *,
    lang: str,
    ner: str | None = None,
    bpe: bool = False,
    device: DeviceChoice = "auto",
    progress: Progress = no_progress,
) -> list[Annotation]:
    """Find the people, places and organisations in each line.

    With `bpe`, lines are already split with `@@`. Only the tagger sees them joined.
    """
    language = parse_language(lang)
    joined = [join_pieces(line, language.separator) if bpe else (line, None) for line in lines]
    texts = [text for text, _ in joined]
    check_language(survey("The input", texts), language)
    tagger = choose_taggers(ner, [language])[language]
    with tagging([ToTag(tagger, language, texts)], progress, device) as (sentences,):
        return list(map(Annotation, sentences, (pieces for _, pieces in joined)))


def join_pieces(line: str, separator: str = " ") -> tuple[str, list[Piece]]:
    """Undo BPE, and in a language without spaces the segmentation too."""
    words: list[list[tuple[str, str]]] = [[]]
    for token in TOKEN.findall(line):
        words[-1].append((token, letters := token.removesuffix(_GOES_ON) or token))
        if letters == token:
            words.append([])
    words = list(filter(None, words))
    text, places = join_words(
        ("".join(letters for _, letters in word) for word in words), separator
    )
    pieces = []
    for word, (start, _) in zip(words, places, strict=True):
        for token, letters in word:
            pieces.append(Piece(token, Span(start, start := start + len(letters), "")))
    return text, pieces
