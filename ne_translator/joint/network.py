"""A recurrent network that scores a word's chunks, having read the whole word.

It is told which letter each chunk belongs to, so it learns several times as fast as a Transformer,
which has to find that out. Shapes: B words of one length, L letters, D width.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from anyascii import anyascii
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F

from ne_translator.joint.alignment import Links
from ne_translator.joint.letters import Floats, Ints, Rows
from ne_translator.metrics import TYPES

_FILE = "network.safetensors"
_TABLES = "letter_of", "sound_of", "chunk_of"
"""Each gives a class for each link."""
_MOST_CHUNKS = 3000
"""Rarer ones share the last class."""
_LETTERS_AT_ONCE = 4000
_KINDS = 1 + len(TYPES)
"""0 is a name of no known type."""
Words = NDArray[np.int64]
"""The places of a batch's words among the examples."""


class Examples(NamedTuple):
    links: Rows
    kinds: Ints

    def of_one_length(self, letters: int, draw: np.random.Generator | None = None) -> list[Words]:
        """Batches of about so many letters."""
        lengths, batches = self.links.lengths, []
        for length in np.unique(lengths):
            words = np.flatnonzero(lengths == length)
            words = draw.permutation(words) if draw else words
            batches += np.array_split(words, min(len(words), -(-len(words) * length // letters)))
        return batches

    def tensors(self, words: Words, device: torch.device) -> tuple[Tensor, Tensor]:
        """B L links, and B kinds."""
        links = self.links.take(words).values.reshape(len(words), -1)
        return torch.tensor(links, device=device), torch.tensor(self.kinds[words], device=device)


class _Writer(nn.Module):
    """Predicts each chunk from the letters, and from the chunks on one side of it."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.recurrence = nn.LSTM(width + width // 4, width, batch_first=True)
        self.out = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(2 * width, width // 2), nn.LayerNorm(width // 2)
        )

    def forward(self, read: Tensor, chunks: Tensor) -> Tensor:
        earlier = F.pad(chunks[:, :-1], (0, 0, 1, 0))
        states, _ = self.recurrence(torch.cat([read, earlier], -1))
        return self.out(torch.cat([states, read], -1))


class Network(nn.Module):
    letter_of: Tensor
    sound_of: Tensor
    chunk_of: Tensor

    def __init__(self, tables: Mapping[str, Tensor], width: int, dropout: float = 0.0) -> None:
        super().__init__()
        for name, table in tables.items():
            self.register_buffer(name, table)
        sizes = (*(int(table.max()) + 1 for table in tables.values()), _KINDS)
        self.letters, self.sounds, self.chunks, self.kinds = (
            nn.Embedding(size, width // 4) for size in sizes
        )
        self.dropout = nn.Dropout(dropout)
        self.reader = nn.LSTM(width // 4, width // 2, batch_first=True, bidirectional=True)
        self.onwards, self.backwards = _Writer(width, dropout), _Writer(width, dropout)
        self.choice = nn.Linear(width // 2, self.chunks.num_embeddings)
        for summed in (self.letters, self.sounds, self.kinds):
            nn.init.normal_(summed.weight, std=0.5)

    @classmethod
    def for_links(cls, links: Links, width: int, dropout: float) -> Network:
        """Letters that are romanised alike, as many Chinese ones are, share an embedding too."""
        letters = [chr(letter) for letter in links.letters]
        sounds = [anyascii(letter).lower() for letter in letters]
        chunks = _classes(links.chunks.words()).clamp(max=_MOST_CHUNKS)
        tables = _classes(letters), _classes(sounds), chunks
        return cls(dict(zip(_TABLES, tables, strict=True)), width, dropout)

    @classmethod
    def load(cls, folder: Path, width: int) -> Network:
        weights = load_file(folder / _FILE)
        network = cls({name: weights[name] for name in _TABLES}, width)
        network.load_state_dict(weights)
        return network.eval()

    def save(self, folder: Path) -> None:
        # On a GPU the recurrent weights are views of one buffer, which safetensors refuses.
        weights = {name: one.cpu().clone() for name, one in self.state_dict().items()}
        save_file(weights, folder / _FILE)

    def forward(self, links: Tensor, kinds: Tensor) -> Tensor:
        """2 B log probabilities: of each word's chunks from the first on, and from the last."""
        letters = self.letters(self.letter_of[links]) + self.sounds(self.sound_of[links])
        read, _ = self.reader(self.dropout(letters + self.kinds(kinds)[:, None]))
        read, chosen = self.dropout(read), self.chunk_of[links]
        chunks = self.dropout(self.chunks(chosen))
        both = self.onwards(read, chunks), self.backwards(read.flip(1), chunks.flip(1)).flip(1)
        scores = self.choice(torch.stack(both)).log_softmax(-1)
        return scores.gather(-1, chosen.expand(2, -1, -1)[..., None]).sum((2, 3))

    @torch.inference_mode()
    def scores(self, examples: Examples) -> Floats:
        found = np.empty((2, len(examples.kinds)), np.float32)
        for words in examples.of_one_length(_LETTERS_AT_ONCE):
            found[:, words] = self(*examples.tensors(words, self.chunk_of.device)).cpu().numpy()
        return found


def _classes(texts: list[str]) -> Tensor:
    """A number for each, from 0 for the text that comes most often."""
    _, ids, counts = np.unique(np.array(texts, object), return_inverse=True, return_counts=True)
    return torch.from_numpy(np.argsort(np.argsort(-counts, kind="stable"))[ids])
