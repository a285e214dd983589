"""Entities from a spaCy pipeline's recogniser, without the components that it does not need."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import spacy
from spacy.tokens import Doc

from neint.errors import UserError
from neint.text.labels import entity_type
from neint.text.sentence import Sentence, Span

if TYPE_CHECKING:
    from neint.ner.spacy_network import Network, TokenSpan

_BATCH_LINES = 1000
_LINES_WORTH_TORCH = 50
"""Fewer are left to spaCy, which spares the import."""


class SpacyTagger:
    def __init__(self, folder: Path, *, tokenized: bool = False) -> None:
        config = spacy.util.load_config(folder / "config.cfg")
        components = config["nlp"]["pipeline"]
        encoder = config["components"].get("ner", {}).get("model", {}).get("tok2vec", {})
        stands_alone = encoder and "Listener" not in encoder["@architectures"]
        rulers = any("ruler" in name and name != "attribute_ruler" for name in components)
        unused = set(components) - {"ner"} if stands_alone and not rulers else set()
        try:
            self.nlp = spacy.load(folder, exclude=unused)
        except (ImportError, ValueError) as error:  # some tokenisers are packages of their own
            raise UserError(f"Cannot load the tagger {folder.name}. {error}") from error
        if tokenized:
            self.nlp.tokenizer = self._split_at_spaces

    @cached_property
    def _network(self) -> Network | None:
        from neint.ner.spacy_network import Network

        return Network(self.nlp) if Network.can_run(self.nlp) else None

    def _split_at_spaces(self, line: str) -> Doc:
        return Doc(self.nlp.vocab, *spacy.util.get_words_and_spaces(line.split(), line))

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        remaining = iter(lines)
        while batch := list(islice(remaining, _BATCH_LINES)):
            docs = [self.nlp.make_doc(line) for line in batch]
            for line, doc, found in zip(batch, docs, self._recognise(docs), strict=True):
                yield Sentence.tagged(line, _spans(line, doc, found))

    def _recognise(self, docs: list[Doc]) -> list[list[TokenSpan]]:
        if len(docs) >= _LINES_WORTH_TORCH and self._network:
            return self._network.recognise(docs)
        return [[(e.start, e.end, e.label_) for e in doc.ents] for doc in self.nlp.pipe(docs)]


def _spans(line: str, doc: Doc, found: list[TokenSpan]) -> Iterator[Span]:
    for first, last, label in found:
        start, final = doc[first].idx, doc[last - 1]
        if name := line[start : final.idx + len(final)].rstrip():
            yield Span(start, start + len(name), entity_type(label) or label)
