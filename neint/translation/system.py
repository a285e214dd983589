"""The way from tagged lines through a model, and from its output back to lines."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ne_translator.engine import Decoder, Hypothesis, Progress, Sequences, no_progress
from ne_translator.translator import Candidate
from neint.languages import word_separator
from neint.methods.base import Fill, Knowledge, Prepared, Request, TagTrace, Translation
from neint.text.sentence import Sentence, Span
from neint.text.splitting import around, clauses, rejoin, split
from neint.text.vocabulary import Vocabulary
from neint.translation.manifest import SystemManifest

_WIDER_BEAM = 4
_SPACED_PUNCTUATION = str.maketrans("，。、；：！？（）", ",.,;:!?()")


class Part(NamedTuple):
    """A line, or a part of one, with the model's outputs. It has none if it needs no model."""

    line: int
    sentence: Sentence
    nbest: Sequence[Hypothesis] = ()


class Job:
    """A blank line never reaches the model. One that is long, or loses a name, goes in parts.

    A dictionary's name is never lost. If it takes that, the words before and after it go alone.
    """

    def __init__(
        self, manifest: SystemManifest, vocabulary: Vocabulary, knowledge: Knowledge
    ) -> None:
        self._method, self._vocabulary = manifest.method.build(), vocabulary
        self._knowledge, self._longest = knowledge, manifest.longest_source
        self._separator = word_separator(manifest.pair.target)

    def decode(
        self,
        lines: Sequence[Sentence],
        decoder: Decoder,
        *,
        beam: int,
        progress: Progress = no_progress,
    ) -> list[Part]:
        def fits(text: str) -> bool:
            return len(self._vocabulary.subwords.encode(text)) <= self._longest

        marked = (self._method.mark(line, self._knowledge) for line in lines)
        parts = [Part(n, part) for n, line in enumerate(marked) for part in split(line, fits)]
        return list(chain.from_iterable(self._decode(parts, decoder, beam, progress)))

    def _decode(
        self, parts: list[Part], decoder: Decoder, beam: int, progress: Progress = no_progress
    ) -> list[list[Part]]:
        """Each part with its outputs, or the smaller parts that take its place."""
        asked = [index for index, part in enumerate(parts) if self._needs_model(part.sentence)]
        prepared = dict(zip(asked, self._prepare([parts[index] for index in asked]), strict=True))
        dropped: dict[int, list[Span]] = {}

        def search(indices: list[int], beam: int, progress: Progress) -> None:
            streams = (prepared[index].streams for index in indices)
            sources = Sequences.of_streams(streams, factors=len(self._method.factors.sizes))
            found = decoder.decode(sources, beam=beam, progress=progress)
            for index, nbest in zip(indices, found, strict=True):
                parts[index] = parts[index]._replace(nbest=nbest)
                dropped[index] = self._method.dropped(
                    nbest, prepared[index].state, self._vocabulary
                )

        search(asked, beam, progress)
        search(list(filter(dropped.get, asked)), _WIDER_BEAM * beam, no_progress)
        smaller: dict[int, list[Part]] = {}
        for index in filter(dropped.get, asked):
            line, sentence, _ = parts[index]
            ordered = [span for span in self._knowledge.ordered(sentence) if span in dropped[index]]
            if len(cut := clauses(sentence)) == 1 and ordered:
                cut = around(sentence, ordered[0])
            if cut != [sentence]:
                smaller[index] = [Part(line, one) for one in cut]
        again = iter(self._decode([*chain(*smaller.values())], decoder, beam) if smaller else ())
        return [
            [one for _ in smaller[index] for one in next(again)] if index in smaller else [part]
            for index, part in enumerate(parts)
        ]

    def _needs_model(self, sentence: Sentence) -> bool:
        """Not a dictionary's name alone, nor punctuation, for which a model would invent words."""
        if ordered := self._knowledge.ordered(sentence):
            return ordered[0][:2] != (0, len(sentence.text))
        return any(map(str.isalnum, sentence.text))

    def _prepare(self, parts: Sequence[Part]) -> list[Prepared]:
        sentences = [part.sentence for part in parts]
        return self._method.prepare_sources(sentences, self._vocabulary, self._knowledge)

    def restore(self, parts: Sequence[Part], lines: int, fill: Fill) -> list[Translation]:
        """One translation a line. `fill` is told the line that each name stands in."""
        decoded = [part for part in parts if part.nbest]

        def fill_parts(requests: Sequence[Request]) -> list[Candidate]:
            return fill([one._replace(sentence=decoded[one.sentence].line) for one in requests])

        outputs = [part.nbest for part in decoded]
        states = [one.state for one in self._prepare(decoded)]
        restored = iter(self._method.restore(outputs, states, self._vocabulary, fill_parts))
        by_line: list[list[tuple[str, Translation]]] = [[] for _ in range(lines)]
        for part in parts:
            translation = next(restored) if part.nbest else self._without_model(part, fill)
            by_line[part.line].append((part.sentence.text, translation))
        return [self._joined(line) for line in by_line]

    def _joined(self, parts: Sequence[tuple[str, Translation]]) -> Translation:
        tags = [tag for _, one in parts for tag in one.tags]
        texts = [(source, one.text) for source, one in parts]
        text = rejoin(texts, self._separator, tuple(tag.filling for tag in tags))
        return Translation(text, tags, sum(one.invented for _, one in parts))

    def _without_model(self, part: Part, fill: Fill) -> Translation:
        text = part.sentence.text
        if ordered := self._knowledge.ordered(part.sentence):
            type = ordered[0].type
            (found,) = fill([Request(part.line, text, type)])
            return Translation(found.text, [TagTrace(text, type, *found, written=1)])
        return Translation(text.translate(_SPACED_PUNCTUATION) if self._separator else text)
