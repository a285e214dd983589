"""A model of transformers, which reads neint's ids, reserved tokens and factors.

Shapes: B rows, S source positions, T target positions, D width, V outputs.
"""

from __future__ import annotations

from inspect import signature
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F

from neint.engines.packing import SEGMENT, TOKEN
from neint.engines.pretrained.export import export
from neint.engines.recipe import Recipe
from neint.engines.shape import Shape

_MODEL = "transformers"
_ADDITIONS = "additions.safetensors"
NEVER = -1e4
"""The bias of a token that is not to be written."""


def load_pretrained(name: str | Path, recipe: Recipe | None = None) -> Any:
    """In fp32, with the recipe's dropout. No code of its repository is run."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if recipe:  # each family has some of these settings
        rates = dict.fromkeys(("dropout", "dropout_rate"), recipe.dropout)
        rates |= dict.fromkeys(("attention_dropout", "activation_dropout"), recipe.inner_dropout)
        rates |= dict.fromkeys(("encoder_layerdrop", "decoder_layerdrop"), 0.0)
        config.update({key: rate for key, rate in rates.items() if hasattr(config, key)})
    return transformers.AutoModelForSeq2SeqLM.from_pretrained(
        name, config=config, trust_remote_code=False, weights_only=True, dtype="float32"
    )


class Additions(nn.Module):
    """All that neint adds to a model."""

    rows: Tensor
    bias: Tensor

    def __init__(self, rows: Tensor, bias: Tensor, shape: Shape) -> None:
        super().__init__()
        self.register_buffer("rows", rows)  # the model's row for each id that is not reserved
        self.register_buffer("bias", bias)  # of each id as an output
        reserved, width = shape.vocabulary_size - len(rows), shape.recipe.width
        self.inputs = nn.Parameter(torch.zeros(reserved, width))
        self.outputs = nn.Parameter(torch.zeros(reserved, width))
        # Value 0, for text outside names, adds nothing and stays so.
        self.factors = nn.ModuleList(
            nn.Embedding.from_pretrained(torch.zeros(size, width), freeze=False, padding_idx=0)
            for size in shape.factors.sizes
        )


class Network(nn.Module):
    def __init__(self, model: Any, additions: Additions, shape: Shape) -> None:
        super().__init__()
        self.model, self.additions, self.shape = model, additions, shape
        config = model.config
        self._scale = config.d_model**0.5 if getattr(config, "scale_embedding", False) else 1.0
        # Of all the families' stacks, only Marian's decoder scales the embeddings that it is given.
        self._target_scale = 1.0 if config.model_type == "marian" else self._scale
        is_shrunk = getattr(config, "scale_decoder_outputs", False)
        self._output_scale = config.d_model**-0.5 if is_shrunk else 1.0
        # transformers renamed it within version 5.
        arguments = signature(model.get_decoder().forward).parameters
        self._cache_argument = "cache" if "cache" in arguments else "past_key_values"

    @classmethod
    def untouched(cls, model: Any, rows: list[int], shape: Shape) -> Network:
        own_bias = getattr(model, "final_logits_bias", None)
        bias = torch.zeros(len(rows)) if own_bias is None else own_bias[0, rows]
        if model.config.pad_token_id is not None:
            bias[rows.index(model.config.pad_token_id)] = NEVER
        return cls(model, Additions(torch.tensor(rows), bias, shape), shape)

    @classmethod
    def load(cls, folder: Path, recipe: Recipe | None = None) -> Network:
        shape, weights = Shape.load(folder), load_file(folder / _ADDITIONS)
        additions = Additions(weights["rows"], weights["bias"], shape)
        additions.load_state_dict(weights)
        return cls(load_pretrained(folder / _MODEL, recipe), additions, shape)

    def save(self, folder: Path) -> None:
        self.shape.save(folder)
        self.model.save_pretrained(folder / _MODEL)
        save_file(self.additions.state_dict(), folder / _ADDITIONS)
        export(self, folder / "ctranslate2")

    def reshaped(self, shape: Shape) -> Network:
        """With other reserved tokens and factors, whose embeddings are zero."""
        rows, bias = self.additions.rows, self.additions.bias
        reserved = torch.full([shape.vocabulary_size - len(rows)], NEVER)
        additions = Additions(rows, torch.cat([bias[: len(rows)], reserved]), shape)
        return Network(self.model, additions, shape)

    def embed(self, ids: Tensor) -> Tensor:
        return self._look_up(ids, self.model.get_input_embeddings().weight, self.additions.inputs)

    def output_layer(self, ids: Tensor) -> Tensor:
        return self._look_up(ids, self.model.get_output_embeddings().weight, self.additions.outputs)

    def _look_up(self, ids: Tensor, own: Tensor, reserved: Tensor) -> Tensor:
        rows = self.additions.rows
        found = F.embedding(rows[ids.clamp(max=len(rows) - 1)], own)
        if len(reserved) == 0:
            return found
        added = F.embedding((ids - len(rows)).clamp(min=0), reserved)
        return torch.where((ids >= len(rows))[..., None], added, found)

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """The B S D states of framed sources, one to a row, and which of them are not padding."""
        # A frame has its own end, so the EOS that closes each row is left out.
        mask = source[:, 1:, SEGMENT] > 0
        ids, *streams = source[:, :-1, TOKEN:].unbind(-1)
        factors = zip(self.additions.factors, streams, strict=True)
        embedded = sum((table(values) for table, values in factors), self.embed(ids))
        encoded = self.model.get_encoder()(
            inputs_embeds=embedded * self._scale, attention_mask=mask
        )
        return encoded.last_hidden_state, mask

    def decode(self, ids: Tensor, encoded: Tensor, mask: Tensor, cache: Any = None) -> Tensor:
        """B T D states for the output layer. A cache gains these ids."""
        decoded = self.model.get_decoder()(
            inputs_embeds=self.embed(ids) * self._target_scale,
            encoder_hidden_states=encoded,
            encoder_attention_mask=mask,
            use_cache=cache is not None,
            **{self._cache_argument: cache},
        )
        return decoded.last_hidden_state * self._output_scale
