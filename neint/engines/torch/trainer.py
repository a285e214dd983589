"""Trains neint's own Transformer."""

from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor

from ne_translator.engine import Task
from neint.engines.base import Start
from neint.engines.loop import TrainingLoop
from neint.engines.packing import Batch, Packer
from neint.engines.shape import Shape
from neint.engines.torch.export import export
from neint.engines.torch.graph import Replayed
from neint.engines.torch.head_start import give_head_start
from neint.engines.torch.inheriting import inherit
from neint.engines.torch.loss import Loss
from neint.engines.torch.model import WEIGHTS, Transformer, load_model
from neint.engines.torch.optimizer import Optimizer
from neint.runtime.gpus import is_out_of_memory
from neint.runtime.hardware import Device, has_fast_bf16
from neint.runtime.progress import warn

_UPDATES_WORTH_COMPILING = 15_000
"""Compiling takes some 15 seconds, and saves a millisecond or more of each update."""


class Trainer(TrainingLoop):
    def __init__(
        self, task: Task, shape: Shape, *, seed: int, device: Device, start: Start | None = None
    ) -> None:
        super().__init__(shape.recipe, task.dev, seed, device)
        self._shape, self._model = shape, Transformer(shape).to(device)
        if start:
            inherit(self._model, load_model(start.folder), task, start)
        else:
            give_head_start(self._model, task)
        dtype = torch.bfloat16 if has_fast_bf16(device) else torch.float32
        self._optimizer = Optimizer(self._model, self._recipe, dtype)
        self._loss = Loss(self._model, shape)
        self._train = Packer(task.train, self._recipe.batch_tokens)
        self._dev = Packer(task.dev, self._recipe.batch_tokens)
        self._inputs = [torch.tensor(side, device=device) for side in next(self._train.once())]
        self.best = {name: master.clone() for name, master in self._optimizer.masters.items()}
        if device == "cuda" and self._recipe.updates >= _UPDATES_WORTH_COMPILING:
            self.compile()

    def compile(self) -> None:
        """Compile the layers now, forwards and backwards, or say why they stay as they are."""
        self._model.compile_layers()
        try:
            self._loss.gradients(*self._inputs)
        except Exception as error:  # Triton, the C compiler and torch each fail in their own way
            if is_out_of_memory(error):
                raise
            self._model.uncompile_layers()
            reason = str(error).strip().partition("\n")[0]
            warn(
                "Training uncompiled, which is slower. Compiling needs Triton, a C compiler and "
                f"Python's headers, and failed with {type(error).__name__}: {reason}"
            )

    def step(self) -> None:
        """One update on the batch last fed."""
        self._optimizer.step(self._loss.gradients(*self._inputs))

    def feed(self, batch: Batch, update: int) -> None:
        for tensor, side in zip(self._inputs, batch, strict=True):
            host = torch.from_numpy(side)
            tensor.copy_(host.pin_memory() if tensor.is_cuda else host, non_blocking=True)
        self._optimizer.learning_rate.fill_(self._recipe.learning_rate_at(update))

    def _updater(self, done: int) -> Callable[[int], None]:
        self._optimizer.publish()  # a checkpoint may have changed the masters
        # Kept on `self`, this would make a cycle, and hold the GPU's memory after the training.
        run_step = Replayed(self.step) if self._device == "cuda" else self.step
        batches = self._train.forever(self._seed, skip=done)

        def update(number: int) -> None:
            self.feed(next(batches), number)
            run_step()

        return update

    @torch.no_grad()
    def _validate(self) -> float:
        self._model.eval()
        totals = [
            self._loss.total(*(torch.from_numpy(side).to(self._device) for side in batch))
            for batch in self._dev.once()
        ]
        self._model.train()
        nats, tokens = torch.stack(totals).sum(0).tolist()
        return nats / tokens

    def _weights(self) -> dict[str, Tensor]:
        return self._optimizer.masters

    def _training_state(self) -> dict[str, Tensor]:
        return self._optimizer.state()

    def save(self, folder: Path) -> None:
        self._shape.save(folder)
        (folder / WEIGHTS).write_bytes(save(self.best))
        export(load_model(folder), self._shape, folder / "ctranslate2")
