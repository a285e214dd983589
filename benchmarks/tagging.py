"""Sentences a CPU-second on one core: neint's tagger, and spaCy with its recogniser alone, batched.

Usage: python benchmarks/tagging.py PIPELINE FILE
"""

import sys
import time

import torch

from neint.corpus.lines import read_lines
from neint.ner.pipelines import find_pipeline
from neint.ner.spacy import SpacyTagger


def main(pipeline: str, file: str) -> None:
    torch.set_num_threads(1)
    lines = list(read_lines(file))
    # Each gets a pipeline of its own, so that neither finds the other's words cached.
    ours, theirs = (SpacyTagger(find_pipeline(pipeline)) for _ in range(2))

    started = time.process_time()
    found = [sorted(span[:2] for span in (*one.entities, *one.others)) for one in ours.tag(lines)]
    between = time.process_time()
    wanted = [[(e.start_char, e.end_char) for e in doc.ents] for doc in theirs.nlp.pipe(lines)]
    speeds = len(lines) / (between - started), len(lines) / (time.process_time() - between)

    same = sum(a == b for a, b in zip(found, wanted, strict=True)) / len(lines)
    print(f"neint {speeds[0]:,.0f}, spaCy {speeds[1]:,.0f}: {speeds[0] / speeds[1]:.1f}x")
    print(f"The same spans on {same:.2%} of {len(lines):,} lines")


if __name__ == "__main__":
    main(*sys.argv[1:])
