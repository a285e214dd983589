"""Entities from a spaCy pipeline's recogniser, without the components that it does not need."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import spacy
from spacy.attrs import intify_attr
from spacy.tokens import Doc

from neint.collector import without_collector
from neint.errors import UserError
from neint.hardware import Device
from neint.ner.batches import batches
from neint.text.labels import entity_type
from neint.text.sentence import Sentence, Span

if TYPE_CHECKING:
    from neint.ner.spacy_network import Network

_TOKENS_WORTH_TORCH = 10_000
"""spaCy tags fewer in the time that importing torch takes."""


class SpacyTagger:
    def __init__(self, folder: Path, *, tokenized: bool = False, device: Device = "cpu") -> None:
        config = spacy.util.load_config(folder / "config.cfg")
        components = config["nlp"]["pipeline"]
        model = config["components"].get("ner", {}).get("model", {})
        encoder = model.get("tok2vec", {})
        stands_alone = encoder and "Listener" not in encoder["@architectures"]
        rulers = any("ruler" in name and name != "attribute_ruler" for name in components)
        unused = set(components) - {"ner"} if stands_alone and not rulers else set()
        self._is_standard = stands_alone and not rulers and _is_standard(model)
        if self._is_standard:  # it knows words by their hashes, and adds the strings that it meets
            unused.add("strings")
        try:
            with without_collector():
                self._nlp = spacy.load(folder, exclude=unused)
        except (ImportError, ValueError) as error:  # some tokenisers are packages of their own
            raise UserError(f"Cannot load the tagger {folder.name}. {error}") from error
        if self._is_standard:
            self._compute_only(encoder["embed"]["attrs"])
        if tokenized:
            self._nlp.tokenizer = self._split_at_spaces
        self._device = device
        self._network: Network | None = None

    def _compute_only(self, features: list[str | int]) -> None:
        """Of each new word spaCy would also work out whether it is a number, a URL and the like."""
        vocab: Any = self._nlp.vocab
        needed = ["LANG", "IS_SPACE", "NORM", getattr(vocab.vectors, "attr", "ORTH"), *features]
        wanted, getters = set(map(intify_attr, needed)), vocab.lex_attr_getters
        vocab.lex_attr_getters = {id: getters[id] for id in getters if id in wanted}

    def _split_at_spaces(self, line: str) -> Doc:
        return Doc(self._nlp.vocab, *spacy.util.get_words_and_spaces(line.split(), line))

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        for batch in batches(lines):
            with without_collector():
                found = self._recognise([self._nlp.make_doc(line) for line in batch])
                sentences = list(map(_sentence, batch, found))
            yield from sentences

    def _recognise(self, docs: list[Doc]) -> list[list[Span]]:
        if self._is_standard and not self._network and sum(map(len, docs)) >= _TOKENS_WORTH_TORCH:
            from neint.ner.spacy_network import Network

            self._network = Network(self._nlp, self._device)
        if self._network:
            return self._network.recognise(docs)
        return [
            [Span(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents]
            for doc in self._nlp.pipe(docs)
        ]


def _is_standard(model: dict[str, Any]) -> bool:
    """Whether a recogniser has the architecture of spaCy's `sm`, `md` and `lg` pipelines."""
    embed, encode = (model["tok2vec"].get(part, {}) for part in ("embed", "encode"))
    return (
        model["@architectures"] == "spacy.TransitionBasedParser.v2"
        and (model["use_upper"], model["extra_state_tokens"]) == (True, False)
        and model["maxout_pieces"] > 1
        and embed.get("@architectures") == "spacy.MultiHashEmbed.v2"
        and encode.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and encode["window_size"] == 1
    )


def _sentence(line: str, found: list[Span]) -> Sentence:
    spans = (
        Span(start, start + len(name), entity_type(label) or label)
        for start, end, label in found
        if (name := line[start:end].rstrip())
    )
    return Sentence.tagged(line, spans)
