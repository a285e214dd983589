"""Fine-tuning that keeps what the model knew.

Its own embeddings are frozen. The loss ranges over the tokens of the corpus's targets, and over a
few others drawn at random: enough to keep those from rising, and too few to push down the words and
languages that the corpus lacks. That also spares most of the output layer's work.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import sdpa_kernel

from ne_translator.engine import EOS, UNK, Pairs, Task
from neint.engines.base import Start
from neint.engines.loop import TrainingLoop
from neint.engines.new_tokens import blend, draw_exemplars
from neint.engines.packing import TOKEN, Batch, Ints
from neint.engines.pretrained.buckets import Buckets
from neint.engines.pretrained.network import NEVER, Network
from neint.engines.pretrained.optimizer import RelativeAdam, size_of
from neint.engines.recipe import Recipe
from neint.engines.search import KERNELS_FOR_ANY_SHAPE
from neint.engines.shape import Shape
from neint.runtime.hardware import Device, has_fast_bf16
from neint.runtime.matrices import linear

_PACE_OF_ADDITIONS = 16
"""New embeddings have most to learn, so they move this many times as fast as the other weights."""
_OTHER_TOKENS_AN_UPDATE = 256


class FineTuner(TrainingLoop):
    def __init__(
        self, task: Task, recipe: Recipe, start: Start, *, seed: int, device: Device
    ) -> None:
        super().__init__(recipe, task.dev, seed, device)
        self.network = network = _extended(start, task, recipe).to(device).train()
        self._is_bf16 = has_fast_bf16(device)
        if not self._is_bf16:
            _use_fastest_products(network)
        self._trained = _trained_weights(network)
        self._optimizer = RelativeAdam(self._trained, _sizes(network, self._trained))
        self.best = {name: one.to("cpu", copy=True) for name, one in self._weights().items()}

        frame = network.shape.frame
        self._train, self._dev = (
            Buckets(Pairs(frame.around(sources), targets), recipe.batch_tokens)
            for sources, targets in (task.train, task.dev)
        )
        written, known = _written(task), len(network.additions.rows)
        outputs = torch.from_numpy(written).to(device)
        self._others = torch.from_numpy(np.setdiff1d(np.arange(known), written)).to(device)
        self._others = self._others[network.additions.bias[self._others] > NEVER]
        self._reserved = outputs[outputs >= known]
        self._own = outputs[outputs < known]
        self._own_layer = network.output_layer(self._own).detach()
        self._labels = torch.zeros(task.vocabulary_size, dtype=torch.long, device=device)
        self._labels[outputs] = torch.arange(len(outputs), device=device)

    @sdpa_kernel(KERNELS_FOR_ANY_SHAPE)
    def _nats(self, batch: Batch, others: Tensor, smoothing: float) -> Tensor:
        """The summed loss of a batch. Padding and unknown tokens have the label 0."""
        network = self.network
        source, target = (torch.from_numpy(side).to(self._device) for side in batch)
        ids = target[..., TOKEN]
        start = ids.new_tensor(network.shape.frame.start).expand(len(ids), -1)
        with torch.autocast(self._device, torch.bfloat16, enabled=self._is_bf16):
            states = network.decode(torch.cat([start, ids[:, :-1]], 1), *network.encode(source))
            states = states[:, start.size(1) - 1 :].flatten(0, 1)
            product = F.linear if self._is_bf16 else linear
            changing = torch.cat([self._reserved, others])
            layers = self._own_layer, network.output_layer(changing)
            logits = torch.cat([product(states, layer) for layer in layers if len(layer)], 1)
        return F.cross_entropy(
            logits + network.additions.bias[torch.cat([self._own, changing])],
            self._labels[ids.flatten()],
            ignore_index=UNK,
            reduction="sum",
            label_smoothing=smoothing,
        )

    def _updater(self, done: int) -> Callable[[int], None]:
        batches = self._train.forever(self._seed, skip=done)

        def update(number: int) -> None:
            drawn = torch.randperm(len(self._others), device=self._device)
            others = self._others[drawn[:_OTHER_TOKENS_AN_UPDATE]]
            nats = self._nats(next(batches), others, self._recipe.label_smoothing)
            (nats / self._recipe.batch_tokens).backward()
            self._optimizer.step(self._recipe.learning_rate_at(number))

        return update

    @torch.no_grad()
    def _validate(self) -> float:
        self.network.eval()
        nats = tokens = 0.0
        for batch in self._dev.once():
            nats += self._nats(batch, others=self._others[:0], smoothing=0).item()
            tokens += np.count_nonzero(batch.target[..., TOKEN])
        self.network.train()
        return nats / tokens

    def _weights(self) -> dict[str, Tensor]:
        return {name: weight.detach() for name, weight in self._trained.items()}

    def _training_state(self) -> dict[str, Tensor]:
        return self._weights() | self._optimizer.state()

    def save(self, folder: Path) -> None:
        self.network.cpu().load_state_dict(self.best, strict=False)
        self.network.save(folder)


def _written(task: Task) -> Ints:
    """UNK, EOS and the ids in the targets, ascending."""
    targets = (part.targets.tokens[:, 0] for part in (task.train, task.dev))
    return np.union1d([UNK, EOS], np.concatenate(list(targets)))


@torch.no_grad()
def _extended(start: Start, task: Task, recipe: Recipe) -> Network:
    """The model with the task's reserved tokens and factors. Other text it translates as before."""
    changes = {
        "recipe": recipe,
        "vocabulary_size": task.vocabulary_size,
        "outputs": list(range(task.vocabulary_size)),
        "factors": replace(task.factors, combine="sum"),  # the model has no dimensions to spare
    }
    shape = Shape.load(start.folder).model_copy(update=changes)
    old = Network.load(start.folder, recipe)
    network = old.reshaped(shape)
    additions, known = network.additions, len(old.additions.rows)
    if start.is_same_method:
        additions.load_state_dict(old.additions.state_dict())
    else:
        exemplars = draw_exemplars(task.train, known, task.vocabulary_size - known)
        additions.inputs.copy_(blend(old.embed(exemplars)))
        additions.outputs.copy_(blend(old.output_layer(exemplars)))
    written = _written(task)
    additions.bias[written[written >= known]] = 0
    return network


def _use_fastest_products(network: Network) -> None:
    for layer in network.modules():
        if type(layer) is nn.Linear:
            layer.forward = partial(linear, weight=layer.weight, bias=layer.bias)  # type: ignore[method-assign]


def _trained_weights(network: Network) -> dict[str, Tensor]:
    """All but the embeddings of the model's own tokens and positions."""
    for name, module in network.model.named_modules():
        if name.endswith(("shared", "embed_tokens", "embed_positions", "lm_head")):
            module.requires_grad_(False)
    weights = network.named_parameters()
    return {name: weight for name, weight in weights if weight.requires_grad and weight.numel()}


def _sizes(network: Network, weights: dict[str, Tensor]) -> dict[str, float]:
    model = network.model
    of_inputs = _PACE_OF_ADDITIONS * size_of(model.get_input_embeddings().weight)
    sizes = {name: of_inputs if "additions" in name else size_of(w) for name, w in weights.items()}
    sizes["additions.outputs"] = _PACE_OF_ADDITIONS * size_of(model.get_output_embeddings().weight)
    return sizes
