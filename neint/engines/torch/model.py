"""A pre-norm Transformer with tied embeddings and source factors.

Shapes: B rows, S source positions, T target positions, D width, H heads.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from neint.engines.recipe import FACTOR_WIDTH, Recipe
from neint.engines.shape import MAX_POSITIONS, Shape, Sinusoids
from neint.runtime.matrices import Linear

WEIGHTS = "weights.safetensors"
_MASKED = -1e4
"""Finite, so that a row of padding gives no NaN."""


class KeysValues(NamedTuple):
    keys: Tensor  # B H S D/H
    values: Tensor


def attention_mask(allowed: Tensor, dtype: torch.dtype) -> Tensor:
    """Turn B T S booleans into B 1 T S scores to add."""
    return (~allowed[:, None]).to(dtype) * _MASKED


class Attention(nn.Module):
    """What self-attention and attention to the source have in common."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.heads = recipe.heads
        self.dropout = recipe.inner_dropout
        self.norm = nn.LayerNorm(recipe.width)
        self.out = Linear(recipe.width, recipe.width)

    def split(self, x: Tensor, parts: int) -> tuple[Tensor, ...]:
        """Cut B T parts*D into `parts` tensors of B H T D/H."""
        # Cut before transposing: the gradients then join up in the layout that `x` has.
        cut = x.chunk(parts, -1) if parts > 1 else (x,)
        return tuple(part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in cut)

    def attend(self, queries: Tensor, memory: KeysValues, mask: Tensor | None) -> Tensor:
        dropout = self.dropout if self.training else 0.0
        if queries.is_cpu and self.training:  # on rows this short, faster than the fused kernel
            scores = (queries * queries.size(-1) ** -0.5) @ memory.keys.mT
            weights = (scores if mask is None else scores.add_(mask)).softmax(-1)
            mixed = F.dropout(weights, dropout) @ memory.values
        else:
            mixed = F.scaled_dot_product_attention(queries, *memory, mask, dropout)
        return self.out(mixed.transpose(1, 2).flatten(2))


class SelfAttention(Attention):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self.qkv = Linear(recipe.width, 3 * recipe.width)

    def forward(
        self, x: Tensor, mask: Tensor | None, past: KeysValues | None = None
    ) -> tuple[Tensor, KeysValues]:
        queries, keys, values = self.split(self.qkv(self.norm(x)), 3)
        if past is not None:
            keys, values = torch.cat([past.keys, keys], 2), torch.cat([past.values, values], 2)
        seen = KeysValues(keys, values)
        return self.attend(queries, seen, mask), seen


class SourceAttention(Attention):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self.q = Linear(recipe.width, recipe.width)
        self.kv = Linear(recipe.width, 2 * recipe.width)

    def remember(self, encoded: Tensor) -> KeysValues:
        return KeysValues(*self.split(self.kv(encoded), 2))

    def forward(self, x: Tensor, memory: KeysValues, mask: Tensor) -> Tensor:
        # In beam search a sentence's beams become positions of one row, and share its memory.
        rows = self.q(self.norm(x)).view(len(memory.keys), -1, x.size(-1))
        (queries,) = self.split(rows, 1)
        return self.attend(queries, memory, mask).view_as(x)


class FeedForward(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(recipe.width)
        self.up = Linear(recipe.width, recipe.feed_forward)
        self.dropout = nn.Dropout(recipe.inner_dropout)
        self.down = Linear(recipe.feed_forward, recipe.width)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(self.dropout(self.up(self.norm(x)).relu()))


class EncoderLayer(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.attention = SelfAttention(recipe)
        self.feed_forward = FeedForward(recipe)
        self.dropout = nn.Dropout(recipe.dropout)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        x = x + self.dropout(self.attention(x, mask)[0])
        return x + self.dropout(self.feed_forward(x))


class DecoderLayer(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.attention = SelfAttention(recipe)
        self.source_attention = SourceAttention(recipe)
        self.feed_forward = FeedForward(recipe)
        self.dropout = nn.Dropout(recipe.dropout)

    def forward(
        self,
        x: Tensor,
        mask: Tensor | None,
        memory: KeysValues,
        memory_mask: Tensor,
        past: KeysValues | None,
    ) -> tuple[Tensor, KeysValues]:
        attended, seen = self.attention(x, mask, past)
        x = x + self.dropout(attended)
        x = x + self.dropout(self.source_attention(x, memory, memory_mask))
        return x + self.dropout(self.feed_forward(x)), seen


class Transformer(nn.Module):
    positions: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        recipe, factors = shape.recipe, shape.factors
        self.width = recipe.width
        self.concat = factors.combine == "concat"
        self.word_width = shape.word_width
        self.encoder = [EncoderLayer(recipe) for _ in range(recipe.encoder_layers)]
        self.decoder = [DecoderLayer(recipe) for _ in range(recipe.decoder_layers)]
        self.layers = nn.ModuleList([*self.encoder, *self.decoder])
        self._compiled: dict[nn.Module, Callable[..., Any]] = {}
        self.encoder_norm = nn.LayerNorm(self.width)
        self.decoder_norm = nn.LayerNorm(self.width)
        self.dropout = nn.Dropout(recipe.dropout)
        self.words = self._embedding(shape.vocabulary_size, self.width)
        self.factors = nn.ParameterList(
            self._embedding(size, FACTOR_WIDTH if self.concat else self.width)
            for size in factors.sizes
        )
        self.source_offset = (
            nn.Parameter(torch.zeros(self.width)) if shape.inherited_width else None
        )
        self.register_buffer("positions", _sinusoids(self.width, shape.sinusoids), persistent=False)

    def compile_layers(self) -> None:
        """Fuse training's small kernels. One compilation serves all the layers of a stack."""
        # torch would take an earlier model's shapes for a sign that shapes vary, and write slower
        # kernels. After eight models it would stop compiling.
        torch.compiler.reset()
        self._compiled = {layer: torch.compile(layer, dynamic=False) for layer in self.layers}

    def uncompile_layers(self) -> None:
        self._compiled = {}

    def _fastest(self, layer: nn.Module) -> Callable[..., Any]:
        return self._compiled.get(layer, layer) if self.training else layer

    def _embedding(self, size: int, width: int) -> nn.Parameter:
        return nn.Parameter(torch.randn(size, width) * self.width**-0.5)

    def _place(self, embedded: Tensor, positions: Tensor) -> Tensor:
        return self.dropout(embedded * math.sqrt(self.width) + self.positions[positions])

    def source_words(self, words: Tensor) -> Tensor:
        """What the encoder gets of these embeddings."""
        words = words[..., : self.word_width]
        if self.source_offset is None:
            return words
        return F.pad(words, (0, self.width - self.word_width)) + self.source_offset

    def join(self, words: Tensor, factors: list[Tensor]) -> Tensor:
        return torch.cat([words, *factors], -1) if self.concat else sum(factors, words)

    def encode(self, tokens: Tensor, positions: Tensor, mask: Tensor) -> list[KeysValues]:
        """Read B S streams tokens into each decoder layer's memory."""
        ids, *streams = tokens.unbind(-1)
        words = self.source_words(F.embedding(ids, self.words))
        x = self.join(words, list(map(F.embedding, streams, self.factors)))
        x = self._place(x, positions)
        for layer in self.encoder:
            x = self._fastest(layer)(x, mask)
        x = self.encoder_norm(x)
        return [layer.source_attention.remember(x) for layer in self.decoder]

    def decode(
        self,
        ids: Tensor,
        positions: Tensor,
        mask: Tensor | None,
        memories: list[KeysValues],
        memory_mask: Tensor,
        cache: list[KeysValues] | None = None,
    ) -> tuple[Tensor, list[KeysValues]]:
        """Give B T D states for B T ids, and the key-value cache with these ids added."""
        x = self._place(F.embedding(ids, self.words), positions)
        extended = []
        for index, (layer, memory) in enumerate(zip(self.decoder, memories, strict=True)):
            past = cache[index] if cache else None
            x, seen = self._fastest(layer)(x, mask, memory, memory_mask, past)
            extended.append(seen)
        return self.decoder_norm(x), extended


def load_model(folder: Path) -> Transformer:
    """The trained network, in fp32 on the CPU."""
    model = Transformer(Shape.load(folder))
    model.load_state_dict(load_file(folder / WEIGHTS))
    return model.eval()


def _sinusoids(width: int, waves: Sinusoids) -> Tensor:
    frequencies = waves.base ** -(torch.arange(0, width, 2) / width)
    angles = torch.arange(MAX_POSITIONS)[:, None] * frequencies
    return waves.amplitude * torch.cat([angles.sin(), angles.cos()], 1)
