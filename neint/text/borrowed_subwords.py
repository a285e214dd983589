"""A pretrained model's own subwords, with neint's ids."""

from __future__ import annotations

import json
import shutil
from copy import copy
from functools import cached_property
from pathlib import Path

from ne_translator.engine import UNK
from neint.runtime.memo import Memo
from neint.text.control_tokens import is_control
from neint.text.pieces import Cutter, load_pieces
from neint.text.subwords import SPACE, WORDS_TO_REMEMBER, Subwords, bytes_of

TOKENS = "tokens.json"


class BorrowedSubwords(Subwords):
    """They lose what the model's tokeniser loses: runs of spaces, and unknown characters."""

    def __init__(self, folder: Path, tokens: list[str]) -> None:
        """`folder` has the tokeniser's files. `tokens` start with those for UNK and EOS."""
        self._tokens, self._pieces = tokens, load_pieces(folder, tokens)
        self._id_of = {token: id for id, token in enumerate(tokens)}
        super().__init__([b"" if is_control(token) else bytes_of(token) for token in tokens])
        self._bytes[UNK] = b""
        self._use(self._pieces.source)

    @classmethod
    def load(cls, folder: Path) -> BorrowedSubwords:
        return cls(folder, json.loads((folder / TOKENS).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / TOKENS).write_text(json.dumps(self._tokens))
        for file in self._pieces.files:
            shutil.copyfile(file, folder / file.name)

    @cached_property
    def target(self) -> Subwords:
        other = copy(self)
        other._use(self._pieces.target)
        return other

    def pieces(self) -> list[str]:
        return self._tokens

    def _use(self, cutter: Cutter) -> None:
        self._cutter, self._expected = cutter, {}
        self._of_word = Memo[str, list[int]](
            lambda word: self._known(cutter.words(word)), WORDS_TO_REMEMBER
        )

    def _known(self, pieces: list[str]) -> list[int]:
        return [self._id_of.get(piece, UNK) for piece in pieces]

    def _ids(self, text: str) -> list[int]:
        words, ids = text.split(), []
        if words and not text[0].isspace():
            ids += self._known(self._cutter.going_on(words.pop(0)))
        for word in words:
            ids += self._of_word[word]
        return ids + self._known([SPACE] * text[-1:].isspace())
