"""Writes a pretrained model, with what neint has added to it, in CTranslate2's format."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from ctranslate2.converters import transformers as converters
from ctranslate2.specs.common_spec import EmbeddingsMerge, EmbeddingsSpec

from neint.engines.ctranslate2 import spell

if TYPE_CHECKING:
    from neint.engines.pretrained.network import Network

LOADERS = {
    "m2m_100": converters.M2M100Loader,
    "marian": converters.MarianMTLoader,
    "mbart": converters.MBartLoader,
    "mt5": converters.MT5Loader,
    "t5": converters.T5Loader,
    "umt5": converters.UMT5Loader,
}


@torch.no_grad()
def export(network: Network, folder: Path) -> None:
    """CTranslate2 converts the layers. The embeddings are put in neint's order."""
    model, shape = network.model, network.shape
    model.config.normalize_before = model.config.model_type == "mbart"
    spec = LOADERS[model.config.model_type]().get_model_spec(model)

    ids = torch.arange(shape.vocabulary_size)
    words = network.embed(ids)
    factors = (table.weight for table in network.additions.factors)
    spec.encoder.embeddings = [_embeddings(table) for table in (words, *factors)]
    spec.encoder.embeddings_merge = spec.encoder.embeddings_merge.dtype.type(EmbeddingsMerge.ADD)
    spec.decoder.embeddings = _embeddings(words)
    spec.decoder.projection.weight = network.output_layer(ids)
    spec.decoder.projection.bias = network.additions.bias
    spec.decoder.start_from_zero_embedding = False
    spec.config.decoder_start_token = spell(shape.frame.start[0])

    tokens = list(map(spell, ids.tolist()))
    spec.register_target_vocabulary(tokens)
    spec.register_source_vocabulary(tokens)
    for size in shape.factors.sizes:
        spec.register_source_vocabulary(list(map(str, range(size))))
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(exist_ok=True)
    spec.save(str(folder))


def _embeddings(table: Any) -> Any:
    spec = EmbeddingsSpec()
    spec.weight = table.detach()
    return spec
