"""A system, put together from its parts: the way from tagged lines through a model, and back.

Both `compare` and `Translator` translate with this.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ne_translator.engine import Decoder, Hypothesis, Progress, Sequences, no_progress
from ne_translator.spelling import NameModel
from neint.engines import Compute
from neint.methods.base import NameTrace, Prepared, Translation
from neint.names.dictionary import Dictionary
from neint.names.document import Document
from neint.names.filling import Fill, Filling, Request, make_fill
from neint.names.knowledge import Knowledge, NameFiles
from neint.text.sentence import Sentence, Span
from neint.text.splitting import rejoin, smaller, split
from neint.text.vocabulary import Vocabulary
from neint.translation.manifest import SystemManifest
from neint.translation.name_model import WhenAsked

_WIDER_BEAM = 4
_SPACED_PUNCTUATION = str.maketrans("，。、；：！？（）", ",.,;:!?()")


class Part(NamedTuple):
    """A line, or a part of one, with the model's outputs. It has none if it needs no model."""

    line: int
    sentence: Sentence
    nbest: Sequence[Hypothesis] = ()


class System:
    """A blank line never reaches the model. One that is long, or loses a name, goes in parts.

    A required name is never lost. If it takes that, the words before and after it go alone.
    """

    def __init__(
        self,
        manifest: SystemManifest,
        vocabulary: Vocabulary,
        knowledge: Knowledge,
        files: NameFiles = NameFiles(),  # noqa: B008  (it cannot change)
    ) -> None:
        self._method, self._vocabulary = manifest.method.build(), vocabulary
        self._knowledge, self._files, self.dictionary = knowledge, files, knowledge.dictionary
        self._longest, self._separator = manifest.longest_source, manifest.pair.target.separator

    @classmethod
    def assemble(
        cls,
        manifest: SystemManifest,
        subwords: Path,
        files: NameFiles,
        dictionary: Dictionary | None = None,
    ) -> System:
        """`subwords` is the folder that holds them. `dictionary` goes before the stored one."""
        files = files.existing()
        knowledge = Knowledge.load(files, manifest.pair, dictionary)
        return cls(manifest, manifest.vocabulary(subwords), knowledge, files)

    def load_fill(self, compute: Compute, model: NameModel | None = None) -> Fill:
        """`model` takes the place of the system's own name model."""
        if model is None and self._files.model:
            model = WhenAsked(self._files.model, compute)
        return make_fill(self._knowledge, self._files, model)

    def new_document(self) -> Document:
        return Document(self._knowledge)

    def decode(
        self,
        lines: Sequence[Sentence],
        document: Document,
        decoder: Decoder,
        *,
        beam: int,
        progress: Progress = no_progress,
    ) -> list[Part]:
        marked = (self._method.mark(line, self._knowledge) for line in document.mark(lines))
        parts = [Part(n, part) for n, line in enumerate(marked) for part in split(line, self._fits)]
        return list(chain.from_iterable(self._decode(parts, decoder, beam, progress)))

    def _fits(self, sentence: Sentence) -> bool:
        """A required name takes one piece, however long it is."""
        stretches = self._vocabulary.subwords.cut(sentence.with_entities(sentence.required))
        return sum(1 if entity else len(pieces) for pieces, entity in stretches) <= self._longest

    def _decode(
        self, parts: list[Part], decoder: Decoder, beam: int, progress: Progress = no_progress
    ) -> list[list[Part]]:
        """Each part with its outputs, or the smaller parts that take its place."""
        asked = [index for index, part in enumerate(parts) if _needs_model(part.sentence)]
        prepared = dict(zip(asked, self._prepare([parts[index] for index in asked]), strict=True))
        dropped: dict[int, list[Span]] = {}

        def search(indices: list[int], beam: int, progress: Progress) -> None:
            streams = (prepared[index].streams for index in indices)
            sources = Sequences.of_streams(streams, factors=len(self._method.factors.sizes))
            found = decoder.decode(sources, beam=beam, progress=progress)
            for index, nbest in zip(indices, found, strict=True):
                parts[index] = parts[index]._replace(nbest=nbest)
                state = prepared[index].state
                dropped[index] = self._method.dropped(nbest, state, self._vocabulary)

        search(asked, beam, progress)
        search(list(filter(dropped.get, asked)), _WIDER_BEAM * beam, no_progress)
        cuts = {
            index: cut
            for index in filter(dropped.get, asked)
            if (cut := _cut_for(dropped[index], parts[index]))
        }
        again = iter(self._decode([*chain(*cuts.values())], decoder, beam) if cuts else ())
        return [
            [one for _ in cuts[index] for one in next(again)] if index in cuts else [part]
            for index, part in enumerate(parts)
        ]

    def _prepare(self, parts: Sequence[Part]) -> list[Prepared]:
        sentences = [part.sentence for part in parts]
        return self._method.prepare_sources(sentences, self._vocabulary, self._knowledge)

    def restore(self, parts: Sequence[Part], lines: int, fill: Fill) -> list[Translation]:
        """One translation a line. `fill` is asked once, and is told the line of each name."""
        decoded = [part for part in parts if part.nbest]
        alone = [
            Request(line, sentence.text, sentence.required[0].type)
            for line, sentence, _ in parts
            if sentence.is_one_required_name
        ]
        filled_alone: list[Filling] = []

        def fill_all(requests: Sequence[Request]) -> list[Filling]:
            by_line = [one._replace(sentence=decoded[one.sentence].line) for one in requests]
            fillings = fill([*by_line, *alone])
            filled_alone[:] = fillings[len(requests) :]
            return fillings[: len(requests)]

        outputs = [part.nbest for part in decoded]
        states = [one.state for one in self._prepare(decoded)]
        restored = iter(self._method.restore(outputs, states, self._vocabulary, fill_all))
        names = map(_name_alone, alone, filled_alone or fill(alone))
        by_line: list[list[tuple[str, Translation]]] = [[] for _ in range(lines)]
        for line, sentence, nbest in parts:
            if nbest or sentence.is_one_required_name:
                translation = next(restored if nbest else names)
            else:
                translation = self._punctuation(sentence.text)
            by_line[line].append((sentence.text, translation))
        return [self._joined(line) for line in by_line]

    def _punctuation(self, text: str) -> Translation:
        return Translation(text.translate(_SPACED_PUNCTUATION) if self._separator else text)

    def _joined(self, parts: Sequence[tuple[str, Translation]]) -> Translation:
        traces = [trace for _, one in parts for trace in one.tags]
        texts = [(source, one.text) for source, one in parts]
        text = rejoin(texts, self._separator, tuple(trace.filling for trace in traces))
        return Translation(text, traces, sum(one.invented for _, one in parts))


def _needs_model(sentence: Sentence) -> bool:
    """Not a required name alone, nor punctuation, for which a model would invent words."""
    if sentence.required:
        return not sentence.is_one_required_name
    return any(map(str.isalnum, sentence.text))


def _cut_for(dropped: Sequence[Span], part: Part) -> list[Part]:
    line, sentence, _ = part
    lost = [span for span in sentence.required if span in dropped]
    return [Part(line, one) for one in smaller(sentence, lost)]


def _name_alone(request: Request, filling: Filling) -> Translation:
    text, origin, parts = filling
    return Translation(text, [NameTrace(request.name, request.type, text, origin, 1, parts)])
