"""Sentences a second on one core: neint's tagger, and spaCy with its recogniser alone, batched.

Usage: python benchmarks/tagging.py PIPELINE FILE
"""

import sys
import time
from collections.abc import Iterable
from typing import TypeVar

import spacy
import torch

from neint.files.lines import read_lines
from neint.ner.pipelines import find_pipeline
from neint.ner.spacy import SpacyTagger
from neint.runtime.hardware import describe
from neint.text.labels import entity_type

SPACYS_BATCHES = 32, 256, 1000
Item = TypeVar("Item")


def timed(sentences: Iterable[Item]) -> tuple[float, list[Item]]:
    started = time.perf_counter()
    found = list(sentences)
    return len(found) / (time.perf_counter() - started), found


def main(pipeline: str, file: str) -> None:
    torch.set_num_threads(1)
    lines, folder = list(read_lines(file)), find_pipeline(pipeline)
    others = set(spacy.util.load_config(folder / "config.cfg")["nlp"]["pipeline"]) - {"ner"}
    theirs = 0.0
    for batch in SPACYS_BATCHES:  # each run loads anew, so that none finds its words cached
        speed, wanted = timed(
            [(e.start_char, e.end_char, entity_type(e.label_) or e.label_) for e in doc.ents]
            for doc in spacy.load(folder, exclude=others).pipe(lines, batch_size=batch)
        )
        theirs = max(theirs, speed)
        print(f"spaCy, {batch} at a time: {speed:,.0f}")

    list(SpacyTagger(folder).tag(lines[:1000]))  # starts torch
    ours, found = timed(SpacyTagger(folder).tag(lines))
    spans = (sorted([*one.entities, *one.others]) for one in found)
    same = sum(a == b for a, b in zip(spans, wanted, strict=True)) / len(lines)
    print(
        f"neint on {describe('cpu')}: {ours:,.0f}, {ours / theirs:.1f}x, "
        f"with the same entities on {same:.2%} of {len(lines):,} lines"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
