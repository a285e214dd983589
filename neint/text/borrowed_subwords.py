"""A pretrained model's own subwords, with neint's ids."""

from __future__ import annotations

import json
import shutil
from copy import copy
from pathlib import Path

from ne_translator.engine import UNK
from neint.text.control_tokens import is_control
from neint.text.pieces import load_pieces
from neint.text.subwords import SPACE, Subwords, bytes_of

TOKENS = "tokens.json"


class BorrowedSubwords(Subwords):
    """They lose what the model's tokeniser loses: runs of spaces, and unknown characters."""

    def __init__(self, folder: Path, tokens: list[str]) -> None:
        """`folder` has the tokeniser's files. `tokens` start with those for UNK and EOS."""
        self._tokens, self._pieces = tokens, load_pieces(folder, tokens)
        self._id_of = {token: id for id, token in enumerate(tokens)}
        self._bytes = [b"" if is_control(token) else bytes_of(token) for token in tokens]
        self._bytes[UNK] = b""
        self._cutter = self._pieces.source

    @classmethod
    def load(cls, folder: Path) -> BorrowedSubwords:
        return cls(folder, json.loads((folder / TOKENS).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / TOKENS).write_text(json.dumps(self._tokens))
        for file in self._pieces.files:
            shutil.copyfile(file, folder / file.name)

    @property
    def target(self) -> Subwords:
        other = copy(self)
        other._cutter = self._pieces.target
        return other

    def pieces(self) -> list[str]:
        return self._tokens

    def _ids(self, text: str) -> list[int]:
        cut = self._cutter.words if text[:1].isspace() else self._cutter.going_on
        pieces = cut(text.strip())
        if text[-1:].isspace():
            pieces.append(SPACE)
        return [self._id_of.get(piece, UNK) for piece in pieces]
