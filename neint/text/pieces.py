"""A pretrained model's tokeniser, read from its files, since transformers takes seconds to load."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from neint.runtime.errors import UserError
from neint.text.control_tokens import CONTROL, UNKNOWN, is_control

_SENTENCEPIECES = (
    ("source.spm", "target.spm"),
    ("sentencepiece.bpe.model",) * 2,
    ("spiece.model",) * 2,
)
_TOKENIZERS_FILE = "tokenizer.json"
_IN_NO_PIECE = "\U0010fffd"
"""A character for private use."""
Encode = Callable[[str], list[str]]


@dataclass(frozen=True)
class Cutter:
    """Cuts one side's text."""

    raw: Encode

    def words(self, text: str) -> list[str]:
        """Text that spells a control token, such as `</s>`, is read letter by letter."""
        pieces = self.raw(text)
        if not CONTROL.search(text):
            return pieces
        return [one for piece in pieces for one in (piece if is_control(piece) else [piece])]

    def going_on(self, text: str) -> list[str]:
        """For text with no space before it. A tokeniser would put one there."""
        return self.words(_IN_NO_PIECE + text)[len(self.raw(_IN_NO_PIECE)) :]


@dataclass(frozen=True)
class Pieces:
    source: Cutter
    target: Cutter
    files: Sequence[Path]
    _decode: Callable[[list[str]], str]
    _vocabulary: frozenset[str]

    def decode(self, pieces: Sequence[str]) -> str:
        return self._decode([piece for piece in pieces if not is_control(piece)])

    def can_write(self, text: str) -> bool:
        return self._vocabulary.issuperset(self.target.raw(text))


def load_pieces(folder: Path, tokens: Iterable[str]) -> Pieces:
    vocabulary = frozenset(tokens) - {UNKNOWN}
    for names in _SENTENCEPIECES:
        files = [folder / name for name in names]
        if all(map(Path.exists, files)):
            return _of_sentencepiece(files, vocabulary)
    if not (folder / _TOKENIZERS_FILE).exists():
        raise UserError(
            f"{folder} has no tokeniser. Copy its model's {_TOKENIZERS_FILE} or "
            "SentencePiece files into it."
        )
    return _of_tokenizers(folder / _TOKENIZERS_FILE, vocabulary)


def _of_sentencepiece(files: Sequence[Path], vocabulary: frozenset[str]) -> Pieces:
    source, target = (SentencePieceProcessor(str(file), out_type=str) for file in files)

    def decode(pieces: list[str]) -> str:
        """Marian may write a piece of its source's model, whose mark for a space would stay."""
        return target.decode_pieces(pieces).replace("▁", " ") if pieces else ""

    return Pieces(Cutter(source.encode), Cutter(target.encode), files, decode, vocabulary)


def _of_tokenizers(file: Path, vocabulary: frozenset[str]) -> Pieces:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    cutter = Cutter(lambda text: tokenizer.encode(text, add_special_tokens=False).tokens)
    return Pieces(cutter, cutter, [file], tokenizer.decoder.decode, vocabulary)
