"""Replays a training step as one CUDA graph, which spares the launch of its thousand kernels."""

import gc
from collections.abc import Callable
from functools import cache

import torch

from neint.runtime.garbage import without_collector

_WARM_UP_CALLS = 3


class Replayed:
    """Calls `step` a few times as it is, then records it and replays the record.

    `step` must read its inputs from fixed tensors and never read a tensor's value on the host.
    Every call does the step's work exactly once.
    """

    def __init__(self, step: Callable[[], None]) -> None:
        self._step = step
        self._calls = 0
        self._stream = _side_stream(torch.cuda.current_device())
        self._graph = torch.cuda.CUDAGraph()

    def __call__(self) -> None:
        self._calls += 1
        if self._calls <= _WARM_UP_CALLS:  # libraries allocate their workspaces on first use
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                self._step()
            torch.cuda.current_stream().wait_stream(self._stream)
            return
        if self._calls == _WARM_UP_CALLS + 1:
            self._record()
        self._graph.replay()

    def _record(self) -> None:
        """This does not run the step."""
        # Freeing another graph aborts a recording, so garbage goes before it and not during it.
        gc.collect()
        with without_collector(), torch.cuda.graph(self._graph, stream=self._stream):
            self._step()


@cache
def _side_stream(gpu: int) -> torch.cuda.Stream:
    """One for all trainings, since cuBLAS keeps a workspace for each stream that it has seen."""
    return torch.cuda.Stream(gpu)
