"""Cuts lines into the pieces that a model reads, and joins them again."""

from __future__ import annotations

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from ne_translator.engine import EOS, UNK
from neint.runtime.errors import UserError
from neint.runtime.memo import Memo
from neint.text.sentence import Sentence, Span, Stretch

SPACE = "▁"
"""How SentencePiece writes a space. One that the user typed is spelled in bytes."""
WORDS_TO_REMEMBER = 300_000
_LINES_TO_EXPECT = 1000
_MODEL = "subwords.model"
_BYTE = re.compile(r"<0x([0-9A-F]{2})>")


class Subwords(ABC):
    def __init__(self, spellings: list[bytes]) -> None:
        """`spellings` are what each id spells."""
        self._bytes = spellings
        self._expected: dict[str, NDArray[np.int32]] = {}

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def pieces(self) -> list[str]:
        """Each id's piece, as its tokeniser spells it."""

    @abstractmethod
    def _ids(self, text: str) -> list[int]:
        """Of any part of a line."""

    @property
    def target(self) -> Subwords:
        """The same ids, for cutting a target. A Marian model cuts each side in its own way."""
        return self

    def __len__(self) -> int:
        return len(self._bytes)

    def encode(self, line: str) -> list[int]:
        """A line's pieces. It gains a space in front, so its first word is cut as any other."""
        known = self._expected.get(line)
        return self._ids(f" {line}") if known is None else known.tolist()

    def expect(self, line: str, ids: NDArray[np.int32]) -> None:
        """Keep at hand, for a while, what `encode` gave for a line that will be asked for again."""
        if len(self._expected) == _LINES_TO_EXPECT:
            self._expected.clear()
        self._expected[line] = ids

    def cut(self, sentence: Sentence, *, attach_spaces: bool = True) -> list[Stretch[int]]:
        """A sentence's pieces, cut at the edges of its entities, which come out in order.

        The space before an entity goes with its first piece, as it does for any word. Without
        `attach_spaces` it stays outside, so that the entity can be replaced.
        """
        if not sentence.entities:
            return [Stretch(self.encode(sentence.text), None)]
        text = f" {sentence.text}"
        spans: list[Span] = []
        for start, end, type in sentence.entities:
            attach = attach_spaces and text[start] == " " and not (spans and spans[-1].end > start)
            spans.append(Span(start + (not attach), end + 1, type))
        original = dict(zip(spans, sentence.entities, strict=True))
        return [
            Stretch(pieces, span and original[span])
            for pieces, span in Sentence(text, tuple(spans)).stretches(self._ids)
        ]

    def decode(self, ids: Sequence[int]) -> str:
        """The line that `encode` or `cut` made these pieces from."""
        return self.join(ids).removeprefix(" ")

    def join(self, ids: Sequence[int]) -> str:
        """The text of any run of pieces. Bytes that spell no character are left out."""
        return b"".join([self._bytes[id] for id in ids]).decode(errors="ignore")


class LearnedSubwords(Subwords):
    """They decode back to exactly the line that they were cut from."""

    def __init__(self, model: bytes) -> None:
        self._model = model
        self._processor = processor = SentencePieceProcessor(model_proto=model)
        super().__init__(list(map(bytes_of, self.pieces())))
        self._bytes[UNK] = self._bytes[EOS] = b""
        self._of_word = Memo[str, list[int]](lambda word: self._cut(f" {word}"), WORDS_TO_REMEMBER)
        self._typed_space = [processor.piece_to_id(f"<0x{byte:02X}>") for byte in SPACE.encode()]

    @classmethod
    def learn(cls, lines: Iterable[str], size: int) -> LearnedSubwords:
        """Learn up to `size` BPE pieces. Rare characters are spelled in bytes."""
        model = io.BytesIO()
        try:
            SentencePieceTrainer.train(
                sentence_iterator=(f" {line}" for line in lines),
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                character_coverage=0.9995,
                byte_fallback=True,
                normalization_rule_name="identity",
                remove_extra_whitespaces=False,
                add_dummy_prefix=False,
                unk_id=UNK,
                eos_id=EOS,
                bos_id=-1,
                num_threads=1,
                minloglevel=2,
            )
        except RuntimeError as error:
            reason = str(error).rpartition("] ")[2].partition(" Increase")[0]
            raise UserError(f"Cannot learn {size:,} subwords from this text. {reason}") from error
        return cls(model.getvalue())

    @classmethod
    def load(cls, folder: Path) -> LearnedSubwords:
        return cls((folder / _MODEL).read_bytes())

    def save(self, folder: Path) -> None:
        (folder / _MODEL).write_bytes(self._model)

    def pieces(self) -> list[str]:
        return self._processor.id_to_piece(list(range(len(self._processor))))

    def _ids(self, text: str) -> list[int]:
        """No piece reaches over a space, so each word is cut once."""
        first, *words = text.split(" ")
        ids = self._cut(first) if first else []
        for word in words:
            ids += self._of_word[word]
        return ids

    def _cut(self, text: str) -> list[int]:
        first, *rest = text.split(SPACE)
        ids: list[int] = self._processor.encode(first)
        for part in rest:
            ids += self._typed_space + self._processor.encode(part)
        return ids


def bytes_of(piece: str) -> bytes:
    if byte := _BYTE.fullmatch(piece):
        return bytes.fromhex(byte[1])
    return piece.replace(SPACE, " ").encode()
