"""Writes a trained Transformer in CTranslate2's format."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2 import specs
from numpy.typing import NDArray
from torch import Tensor, nn

from neint.engines.ctranslate2 import spell
from neint.engines.shape import Shape
from neint.engines.torch.model import DecoderLayer, Transformer


def export(model: Transformer, shape: Shape, folder: Path) -> None:
    merge = specs.EmbeddingsMerge.CONCAT if model.concat else specs.EmbeddingsMerge.ADD
    spec = specs.TransformerSpec.from_config(
        (len(model.encoder), len(model.decoder)),
        shape.recipe.heads,
        num_source_embeddings=1 + len(model.factors),
        embeddings_merge=merge,
    )
    spec.config.decoder_start_token = spec.config.eos_token
    spec.config.layer_norm_epsilon = model.encoder_norm.eps

    # CTranslate2 ends each stream with its EOS token, which in a factor stream stands for 0.
    spec.config.add_source_eos = True
    factors = [torch.cat([table, table[:1]]) for table in model.factors]
    tables = [model.source_words(model.words), *factors]
    for embeddings, table in zip(spec.encoder.embeddings, tables, strict=True):
        embeddings.weight = _array(table)
    spec.register_source_vocabulary([spell(id) for id in range(shape.vocabulary_size)])
    for size in shape.factors.sizes:
        spec.register_source_vocabulary([*map(str, range(size)), spec.config.eos_token])
    spec.decoder.embeddings.weight = _array(model.words[shape.outputs])
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    spec.register_target_vocabulary([spell(id) for id in shape.outputs])

    for stack, layers, norm in (
        (spec.encoder, model.encoder, model.encoder_norm),
        (spec.decoder, model.decoder, model.decoder_norm),
    ):
        stack.position_encodings.encodings = _array(model.positions)
        _set_norm(stack.layer_norm, norm)
        for layer_spec, layer in zip(stack.layer, layers, strict=True):
            _set_layer(layer_spec, layer)

    spec.validate()
    spec.optimize()
    folder.mkdir(exist_ok=True)
    spec.save(str(folder))


def _set_layer(spec: Any, layer: Any) -> None:
    own, feed_forward = layer.attention, layer.feed_forward
    _set_linears(spec.self_attention.linear, own.qkv, own.out)
    _set_norm(spec.self_attention.layer_norm, own.norm)
    _set_linears([spec.ffn.linear_0, spec.ffn.linear_1], feed_forward.up, feed_forward.down)
    _set_norm(spec.ffn.layer_norm, feed_forward.norm)
    if isinstance(layer, DecoderLayer):
        source = layer.source_attention
        _set_linears(spec.attention.linear, source.q, source.kv, source.out)
        _set_norm(spec.attention.layer_norm, source.norm)


def _set_linears(linear_specs: list[Any], *linears: nn.Linear) -> None:
    for spec, linear in zip(linear_specs, linears, strict=True):
        spec.weight = _array(linear.weight)


def _set_norm(spec: Any, norm: nn.LayerNorm) -> None:
    spec.gamma, spec.beta = _array(norm.weight), _array(norm.bias)


def _array(tensor: Tensor) -> NDArray[np.float32]:
    return tensor.detach().contiguous().numpy()
