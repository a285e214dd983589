"""A model's tokeniser, read straight from its files, since transformers takes seconds to load."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sentencepiece import SentencePieceProcessor

from neint.backends.pretrained.checkpoints import Checkpoint
from neint.backends.pretrained.families import LANGUAGE_TOKEN
from neint.runtime.errors import UserError

_UNKNOWN = "<unk>"
_CONTROL = re.compile(rf"</?s>|<pad>|<mask>|<extra_id_\d+>|{LANGUAGE_TOKEN}")
_SENTENCEPIECES = (
    ("source.spm", "target.spm"),
    ("sentencepiece.bpe.model",) * 2,
    ("spiece.model",) * 2,
)
Encode = Callable[[str], list[str]]


@dataclass(frozen=True)
class Pieces:
    _encode: Encode
    _encode_target: Encode
    _decode: Callable[[list[str]], str]
    _vocabulary: frozenset[str]

    def encode(self, text: str) -> list[str]:
        """Text that spells a control token, such as `</s>`, is read letter by letter."""
        pieces = self._encode(text)
        if not _CONTROL.search(text):
            return pieces
        return [one for piece in pieces for one in (piece if _is_control(piece) else [piece])]

    def encode_task(self, task: str) -> list[str]:
        return self._encode(task)

    def decode(self, pieces: Sequence[str]) -> str:
        return self._decode([piece for piece in pieces if not _is_control(piece)])

    def can_write(self, text: str) -> bool:
        return self._vocabulary.issuperset(self._encode_target(text))


def _is_control(piece: str) -> bool:
    return _CONTROL.fullmatch(piece) is not None


def load_pieces(checkpoint: Checkpoint) -> Pieces:
    folder, vocabulary = checkpoint.folder, frozenset(checkpoint.tokens) - {_UNKNOWN}
    for files in _SENTENCEPIECES:
        if all((folder / file).exists() for file in files):
            source, target = (
                SentencePieceProcessor(str(folder / file), out_type=str) for file in files
            )
            return Pieces(source.encode, target.encode, _join(target), vocabulary)
    if not (folder / "tokenizer.json").exists():
        raise UserError(
            f"{checkpoint.name} has no tokeniser. Copy its model's tokenizer.json or "
            "SentencePiece files into it."
        )
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True

    def encode(text: str) -> list[str]:
        return tokenizer.encode(text, add_special_tokens=False).tokens

    return Pieces(encode, encode, tokenizer.decoder.decode, vocabulary)


def _join(model: SentencePieceProcessor) -> Callable[[list[str]], str]:
    """Marian may write a piece of its source's model, whose mark for a space would then stay."""
    return lambda pieces: model.decode_pieces(pieces).replace("▁", " ") if pieces else ""
