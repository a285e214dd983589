"""Entities from a spaCy pipeline's recogniser, without the components that it does not need."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import spacy
from spacy.attrs import intify_attr
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from neint.ner.batches import batches
from neint.ner.segmenter import Segmenter
from neint.runtime.errors import UserError
from neint.runtime.garbage import without_collector
from neint.runtime.hardware import Device
from neint.text.labels import entity_type
from neint.text.sentence import Sentence, Span

if TYPE_CHECKING:
    from neint.ner.spacy_network import Network

_TOKENS_WORTH_TORCH = 10_000
"""spaCy tags fewer in the time that importing torch takes."""
_WORDS_TO_REMEMBER = 50_000
"""spaCy keeps every word that it meets, which is quick. Beyond these, a batch's words are freed."""
_OVERLONG_WORD = re.compile(r"(?<!\S)\S{300,}")
_OVERLONG_PIECE = 50
"""spaCy's rules take time by the square of a word's length, so an overlong one goes in pieces."""
_LONGEST_TO_SEGMENT = 4000
"""Characters. The Japanese segmenter refuses over 49,149 bytes."""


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
        self._segmenter = None if tokenized else Segmenter.of_pipeline(folder)
        if self._segmenter:
            unused.add("tokenizer")
        changes = {"nlp.tokenizer.segmenter": "char"} if self._segmenter else {}
        try:
            with without_collector():
                self._nlp = spacy.load(folder, exclude=unused, config=changes)
        except (ImportError, ValueError) as error:  # some tokenisers are packages of their own
            raise UserError(f"Cannot load the tagger {folder.name}. {error}") from error
        if self._is_standard:
            self._compute_only(encoder["embed"]["attrs"])
        if isinstance(self._nlp.tokenizer, Tokenizer):  # by default it remembers only 10,000
            self._nlp.tokenizer.max_cache_size = _WORDS_TO_REMEMBER
        if tokenized:
            self._nlp.tokenizer = lambda line: self._doc_of(line.split(), line)
        self._device, self._tokens_seen = device, 0
        self._network: Network | None = None
        self._most_words = len(self._nlp.vocab) + _WORDS_TO_REMEMBER
        self._lock = Lock()  # one thread must not free the words of another's batch

    def _compute_only(self, features: list[str | int]) -> None:
        """Of each new word spaCy would also work out whether it is a number, a URL and the like."""
        vocab: Any = self._nlp.vocab
        needed = ["LANG", "IS_SPACE", "NORM", getattr(vocab.vectors, "attr", "ORTH"), *features]
        wanted, getters = set(map(intify_attr, needed)), vocab.lex_attr_getters
        vocab.lex_attr_getters = {id: getters[id] for id in getters if id in wanted}

    def _doc_of(self, words: list[str], line: str) -> Doc:
        return Doc(self._nlp.vocab, *spacy.util.get_words_and_spaces(words, line))

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        for batch in batches(lines):
            with self._lock, without_collector(), self._bounded_memory():
                found = self._recognise(self._docs(batch))
                sentences = list(map(_sentence, batch, found))
            yield from sentences

    def _bounded_memory(self) -> AbstractContextManager[object]:
        is_full = len(self._nlp.vocab) > self._most_words
        return self._nlp.memory_zone() if is_full else nullcontext()

    def _docs(self, lines: list[str]) -> list[Doc]:
        if self._segmenter:
            return list(map(self._doc_of, self._segmenter.cut(lines), lines))
        return list(map(self._tokenise, lines))

    def _tokenise(self, line: str) -> Doc:
        if isinstance(self._nlp.tokenizer, Tokenizer):
            overlong = (word.span() for word in _OVERLONG_WORD.finditer(line))
            cuts = [cut for start, end in overlong for cut in range(start, end, _OVERLONG_PIECE)]
        else:
            cuts = [*range(_LONGEST_TO_SEGMENT, len(line), _LONGEST_TO_SEGMENT)]
        if not cuts:
            return self._nlp.make_doc(line)
        pieces = (line[start:end] for start, end in pairwise([0, *cuts, len(line)]))
        tokens = [token for piece in pieces for token in self._nlp.make_doc(piece)]
        words, spaces = [one.text for one in tokens], [bool(one.whitespace_) for one in tokens]
        return Doc(self._nlp.vocab, words, spaces)

    def _recognise(self, docs: list[Doc]) -> list[list[Span]]:
        self._tokens_seen += sum(map(len, docs))
        if self._is_standard and not self._network and self._tokens_seen >= _TOKENS_WORTH_TORCH:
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
