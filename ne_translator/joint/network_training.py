"""Trains the joint model's network."""

import math
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from pickle import UnpicklingError

import numpy as np
import torch

from ne_translator.engine import Progress
from ne_translator.joint.alignment import Links
from ne_translator.joint.letters import Ints
from ne_translator.joint.network import Examples, Network, Words
from ne_translator.joint.schedule import Schedule

CHECKPOINT_SECONDS = 10.0
_WARMUP, _FALL = 0.05, 0.7
"""The shares of the training in which the learning rate rises, and in which it falls to zero."""
_SHARE_TYPED = 0.8
"""The other examples hide their type, since a user may give none."""
_MAX_GRADIENT_NORM = 1.0
_LEAST_SECONDS = 1e-9
"""To divide by, when the deadline has already passed."""


def train_network(
    links: Links,
    examples: Examples,
    schedule: Schedule,
    checkpoint: Path,
    *,
    device: str,
    seed: int,
    deadline: float,
    progress: Progress,
) -> tuple[Network, int]:
    """The network and its number of updates. The schedule is hurried to end by the deadline."""
    torch.manual_seed(seed)
    network = Network.for_links(links, schedule.width, schedule.dropout).to(device)
    weights = list(network.parameters())
    adam = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    done, total = _load(checkpoint, network, adam), schedule.updates(len(examples.links.values))
    started = saved = time.monotonic()
    before = done / total
    for words, kinds in islice(_batches(examples, schedule, seed), done, total):
        spent = (time.monotonic() - started) / max(deadline - started, _LEAST_SECONDS)
        # How far along the schedule is: by the updates made, or by the clock if that is further.
        share = max((done + 0.5) / total, before + (1 - before) * spent)
        if share >= 1:
            break
        rising, falling = share / _WARMUP, (1 - share) / _FALL
        adam.param_groups[0]["lr"] = schedule.learning_rate * min(rising, falling, 1)
        scores = network(*examples._replace(kinds=kinds).tensors(words, torch.device(device)))
        (-scores.sum() / schedule.batch_letters).backward()
        torch.nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM, foreach=True)
        adam.step()
        adam.zero_grad()
        done += 1
        if time.monotonic() - saved >= CHECKPOINT_SECONDS:
            unfinished, saved = checkpoint.with_suffix(".partial"), time.monotonic()
            torch.save((done, network.state_dict(), adam.state_dict()), unfinished)
            unfinished.replace(checkpoint)
        progress(math.ceil(share * total), total)
    checkpoint.unlink(missing_ok=True)
    return network.eval(), done


def _batches(examples: Examples, schedule: Schedule, seed: int) -> Iterator[tuple[Words, Ints]]:
    """Each batch's words, with all the words' kinds as its epoch shows them."""
    for epoch in count():
        draw = np.random.default_rng([seed, epoch])
        kinds = examples.kinds * (draw.random(len(examples.kinds)) < _SHARE_TYPED)
        batches = examples.of_one_length(schedule.batch_letters, draw)
        yield from ((batches[index], kinds) for index in draw.permutation(len(batches)))


def _load(checkpoint: Path, network: Network, adam: torch.optim.Optimizer) -> int:
    """Restore a checkpoint and give its number of updates: 0 if it is missing or damaged."""
    try:
        done, weights, moments = torch.load(checkpoint, "cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, UnpicklingError):
        return 0
    network.load_state_dict(weights)
    adam.load_state_dict(moments)
    return done
