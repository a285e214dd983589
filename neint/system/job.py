"""The way from tagged lines to a model's input, and from its output back to lines."""

from collections.abc import Sequence

from ne_translator.engine import Hypothesis, Sequences
from ne_translator.names import NameTable
from ne_translator.translator import Candidate
from neint.methods.base import Fill, Request, Translation
from neint.system.manifest import SystemManifest
from neint.text.languages import word_separator
from neint.text.sentence import Sentence
from neint.text.splitting import split
from neint.text.vocabulary import Vocabulary


class Job:
    """Lines to translate. A blank one never reaches the model, and a long one goes in parts."""

    def __init__(
        self,
        lines: Sequence[Sentence],
        manifest: SystemManifest,
        vocabulary: Vocabulary,
        dictionary: NameTable,
    ) -> None:
        def fits(text: str) -> bool:
            return len(vocabulary.subwords.encode(text)) <= manifest.longest_source

        self._method, self._vocabulary = manifest.method.build(), vocabulary
        self._separator = word_separator(manifest.pair.target)
        self._lines = len(lines)
        parts = [(number, part) for number, line in enumerate(lines) for part in split(line, fits)]
        self._line_of = [number for number, _ in parts]
        prepared = self._method.prepare_sources([part for _, part in parts], vocabulary, dictionary)
        self._states = [one.state for one in prepared]
        self.sources = Sequences.of_streams(
            (one.streams for one in prepared), factors=len(self._method.factors.sizes)
        )

    def restore(self, outputs: Sequence[Sequence[Hypothesis]], fill: Fill) -> list[Translation]:
        """One translation a line. `fill` is told the line that each name stands in."""

        def fill_parts(requests: Sequence[Request]) -> list[Candidate]:
            return fill([one._replace(sentence=self._line_of[one.sentence]) for one in requests])

        restored = self._method.restore(outputs, self._states, self._vocabulary, fill_parts)
        by_line: list[list[Translation]] = [[] for _ in range(self._lines)]
        for number, part in zip(self._line_of, restored, strict=True):
            by_line[number].append(part)
        return [
            Translation(
                self._separator.join(part.text for part in parts),
                [tag for part in parts for tag in part.tags],
                sum(part.invented for part in parts),
            )
            for parts in by_line
        ]
