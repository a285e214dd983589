"""The name model's vocabulary: characters in, and characters or subwords out."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Literal

from anyascii import anyascii
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from ne_translator.chinese import is_han
from ne_translator.engine import EOS, UNK
from ne_translator.names import Name

Units = Literal["char", "subword"]
_FIRST_ID = max(UNK, EOS) + 1
_SUBWORDS = 4000
_FILE = "units.json"


class Vocabulary:
    def __init__(self, units: list[str]) -> None:
        self._units = units
        self._ids = {unit: id for id, unit in enumerate(units, _FIRST_ID)}

    @classmethod
    def load(cls, folder: Path) -> Vocabulary:
        return cls(json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self._units))

    def __len__(self) -> int:
        return _FIRST_ID + len(self._units)

    def __contains__(self, unit: str) -> bool:
        return unit in self._ids

    def tokens(self) -> list[str]:
        """Each id's unit, after a name for each of the engines' own ids."""
        return [f"<{id}>" for id in range(_FIRST_ID)] + self._units

    def encode(self, units: Sequence[str]) -> list[int]:
        return list(map(self._ids.get, units, repeat(UNK)))

    def decode(self, ids: Sequence[int]) -> str:
        return "".join(self._units[id - _FIRST_ID] for id in ids).strip()


def with_readings(name: str) -> list[str]:
    """Its characters, each Chinese one followed by its pinyin, which it shares with many others."""
    return list(chain.from_iterable(map(_with_reading, name)))


@cache
def _with_reading(char: str) -> tuple[str, ...]:
    return (char, f"<{anyascii(char)}>") if is_han(char) else (char,)


def target_units(names: Sequence[Name], units: Units) -> list[Sequence[str]]:
    """Cut each name's target. Subwords are learned from these same targets."""
    targets = [name.target for name in names]
    if units == "char":
        return list(targets)
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(targets),
        model_writer=model,
        model_type="bpe",
        vocab_size=_SUBWORDS + len(set().union(*targets)),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        num_threads=1,
        minloglevel=2,
    )
    cut = SentencePieceProcessor(model_proto=model.getvalue()).encode(targets, out_type=str)
    return [[piece.replace("▁", " ") for piece in pieces] for pieces in cut]
