"""Batched beam search with a key-value cache.

It follows CTranslate2's rules for finishing and ranking, so that a model translates alike on a GPU
and on a CPU. Shapes: B unfinished sentences, K beams, V outputs.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ne_translator.engine import EOS, UNK, Hypothesis, Progress, Sequences, no_progress
from neint.engines.packing import one_to_a_row
from neint.engines.shape import Shape
from neint.runtime.errors import RunError
from neint.runtime.gpus import is_out_of_memory

_BYTES_A_TOKEN = 300_000
"""Of the GPU's memory, for each source token in each beam. That leaves a `base` model room."""
_CPU_BATCH_TOKENS = 60_000
_NARROWEST_ROW = 16
"""Counting no sentence as shorter keeps a batch within the 65,535 rows of a GPU's kernels."""
KERNELS_FOR_ANY_SHAPE = [
    SDPBackend.FLASH_ATTENTION,
    SDPBackend.EFFICIENT_ATTENTION,
    SDPBackend.MATH,
]
"""Not cuDNN's, which plans anew for each shape, and so for each step."""


class Beams(Protocol):
    """A model at work on a batch. Each sentence has K rows, side by side."""

    def logits(self, written: Tensor) -> Tensor:
        """Of each row's next output, given all the ids that it has written."""

    def keep(self, rows: Tensor, sentences: Tensor | None) -> None:
        """Go on from these rows. If some sentences have ended, `sentences` are the others."""


class BeamSearch:
    def __init__(
        self, start: Callable[[Tensor, int], Beams], shape: Shape, device: torch.device
    ) -> None:
        """`start` takes sources, one to a row, and K."""
        self._start, self._shape = start, shape
        self._outputs = torch.tensor(shape.outputs, device=device)

    @torch.inference_mode()
    @sdpa_kernel(KERNELS_FOR_ANY_SHAPE)
    def decode(
        self, sources: Sequences, *, beam: int, progress: Progress = no_progress
    ) -> list[list[Hypothesis]]:
        limits = self._shape.output_limits(sources)
        sources = self._shape.frame.around(sources)
        found: dict[int, list[Hypothesis]] = {}
        lengths, tokens = sources.lengths, self._room() // beam
        waiting = np.argsort(-lengths, kind="stable")  # so that a batch is of like lengths
        while len(waiting):
            width = max(_NARROWEST_ROW, lengths[waiting[0]] + 1)
            chosen = waiting[: max(1, tokens // width)]
            try:
                source = torch.from_numpy(one_to_a_row(sources, chosen)).to(self._outputs.device)
                found.update(zip(chosen, self._search(source, limits[chosen], beam), strict=True))
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(chosen) == 1:
                    raise RunError(
                        "The GPU ran out of memory for a single sentence. "
                        "Lower --beam, or use --device cpu."
                    ) from error
                tokens = len(chosen) // 2 * width
            else:
                waiting = waiting[len(chosen) :]
                progress(len(found), len(sources))
        return [found[index] for index in range(len(sources))]

    def _room(self) -> int:
        """How many source tokens fit in memory now, counting each beam's."""
        if not self._outputs.is_cuda:
            return _CPU_BATCH_TOKENS
        free, _ = torch.cuda.mem_get_info()
        cached_by_torch = torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        return (free + cached_by_torch) // _BYTES_A_TOKEN

    def _search(
        self, source: Tensor, limits: NDArray[np.int64], beam: int
    ) -> list[list[Hypothesis]]:
        beams, device = self._start(source, beam), source.device
        finished: list[list[Hypothesis]] = [[] for _ in source]
        sentences = np.arange(len(source))  # B
        wanted = np.full(len(source), beam)
        written = self._outputs.new_empty(len(source) * beam, 0)  # B*K, steps
        scores = torch.full((len(source), beam), -torch.inf, device=device)  # B K
        scores[:, 0] = 0  # the beams start out alike, so only one may grow
        width = min(2 * beam, len(self._outputs))
        for step in range(int(limits.max())):
            logits = beams.logits(written)  # B*K V
            logits[:, UNK] = -torch.inf
            # Twice the beam holds K candidates that go on, even if every beam ends here.
            likeliest, outputs = logits.log_softmax(-1).topk(width, sorted=False)  # B*K 2K
            totals = likeliest.float() + scores.view(-1, 1)
            scores, best = totals.view(len(sentences), -1).topk(2 * beam)  # B 2K
            ids = self._outputs[outputs.view(len(sentences), -1).gather(1, best)]
            first_rows = torch.arange(0, len(written), beam, device=device)[:, None]
            parents = first_rows + best // width

            at_limit = limits[sentences] == step + 1
            rows, ranks = np.nonzero((ids[:, :beam] == EOS).cpu().numpy() | at_limit[:, None])
            if len(rows):
                ended = torch.cat([written[parents[rows, ranks]], ids[rows, ranks, None]], 1)
                for sentence, output, score in zip(
                    sentences[rows], ended.tolist(), scores[rows, ranks].tolist(), strict=True
                ):
                    without_end = output[:-1] if output[-1] == EOS else output
                    finished[sentence].append(Hypothesis(without_end, score / (step + 1)))

            going_on = (ids == EOS).byte().argsort(dim=1, stable=True)[:, :beam]
            scores, ids, parents = (x.gather(1, going_on) for x in (scores, ids, parents))
            wanted -= np.bincount(sentences[rows], minlength=len(wanted))
            left = np.flatnonzero(wanted[sentences] > 0)
            if len(left) == 0:
                break
            kept = None
            if len(left) < len(sentences):
                sentences, kept = sentences[left], torch.from_numpy(left).to(device)
                scores, ids, parents = (x[kept] for x in (scores, ids, parents))
            written = torch.cat([written[parents.flatten()], ids.view(-1, 1)], 1)
            beams.keep(parents.flatten(), kept)
        return [sorted(found, key=lambda one: -(one.score or 0))[:beam] for found in finished]
