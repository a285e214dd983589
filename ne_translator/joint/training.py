"""Trains a joint model: the counts, any network, and the weights of their scores."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ne_translator.engine import Progress, Validation, no_progress
from ne_translator.joint.counted import count
from ne_translator.joint.letters import Rows
from ne_translator.joint.schedule import Schedule
from ne_translator.joint.weighing import fit_weights, shares
from ne_translator.joint.whole_names import odd_capitals, words_of
from ne_translator.joint.words import (
    SETTINGS,
    SHORTLIST,
    Listed,
    Proposed,
    Settings,
    WordModel,
    kinds_of,
)
from ne_translator.names import Asked, Name

_MOST_DEV_WORDS = 2000
_SECONDS_TO_WEIGH = 4.0
"""What is left to do after the network's training."""


def train(
    names: Sequence[Name],
    dev: Sequence[Name],
    folder: Path,
    schedule: Schedule | None,
    *,
    device: str = "cpu",
    seed: int = 0,
    seconds: float = math.inf,
    progress: Progress = no_progress,
) -> list[Validation]:
    """Train into `folder`, from a checkpoint there. With no schedule, the model has no network.

    The dev loss is in nats a word, over the words whose right spelling is among those proposed.
    """
    started, updates = time.monotonic(), 0
    folder.mkdir(parents=True, exist_ok=True)
    words = list(words_of(names))
    distinct = list({word[:2]: word for word in words}.values())
    sources, targets, types = zip(*distinct, strict=True)
    counted, kept, links = count(Rows.of(sources), Rows.of(targets))
    settings = Settings(capitals=odd_capitals(names))
    model = WordModel(counted, Listed.of(words), settings)

    asked, right = _dev_words(dev)
    proposed = model.propose(asked)
    settings.weights, settings.coverage, loss = _weigh(proposed, right, settings.weights)
    if schedule:
        from ne_translator.joint.network import Examples
        from ne_translator.joint.network_training import train_network

        network, updates = train_network(
            counted.by_source.links,
            Examples(links, kinds_of(types)[kept]),
            schedule,
            folder / "checkpoint.pt",
            device=device,
            seed=seed,
            deadline=started + seconds - _SECONDS_TO_WEIGH,
            progress=progress,
        )
    if schedule and updates:
        shortlist = replace(model, network=network).shortlisted(proposed, asked, SHORTLIST)
        weights, settings.coverage, loss = _weigh(shortlist, right, settings.weights_with_network)
        settings.network_width, settings.weights_with_network = schedule.width, weights
        network.save(folder)
    counted.save(folder)
    model.listed.save(folder)
    (folder / SETTINGS).write_text(settings.model_dump_json(), "utf-8")
    return [Validation(updates, loss, time.monotonic() - started)]


def _dev_words(dev: Sequence[Name]) -> tuple[list[Asked], list[set[str]]]:
    right = defaultdict(set)
    for source, target, type in words_of(dev):
        right[source, type].add(target)
    asked = list(right)[:: len(right) // _MOST_DEV_WORDS + 1]
    return asked, [right[word] for word in asked]


def _weigh(
    proposed: Proposed, right: Sequence[set[str]], guess: list[float]
) -> tuple[list[float], float, float]:
    """The best weights, the share of the words that have a right spelling, and the loss."""
    owners, texts, scores, _ = proposed
    are_right = np.array([text in right[at] for at, text in zip(owners, texts, strict=True)], bool)
    weights = fit_weights(scores, owners, are_right, np.array(guess))
    believed = np.bincount(owners, shares(scores @ weights, owners) * are_right)
    covered = believed[believed > 0]
    coverage = (len(covered) + 1) / (len(right) + 2)  # never 0 or 1, however few the words
    return weights.tolist(), coverage, float(-np.log(covered).sum() / max(1, len(covered)))
