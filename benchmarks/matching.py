"""A dictionary of a million names: seconds until it is ready, and lines a second, beside spaCy.

The names are those of NAMES, and made-up ones of two of their words. spaCy's PhraseMatcher finds
only exact forms, and its time includes cutting each line into words.

Usage: python benchmarks/matching.py PAIR TEXT NAMES [ENTRIES]
"""

import os
import random
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import spacy
from spacy.matcher import PhraseMatcher

from neint.files.lines import read_lines, write_lines
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.names.dictionary import Dictionary

LINES = 100_000

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """In CPU-seconds, since all of it runs on one core."""
    started = time.process_time()
    return work(), time.process_time() - started


def many_names(path: str, pair: Pair, count: int) -> list[str]:
    names = dict.fromkeys(name.source for name in read_names(path, pair))
    words, chance = [word for name in names for word in name.split()], random.Random(1)
    while len(names) < count:
        names[pair.source.join_name(chance.sample(words, 2), is_person=True)] = None
    return list(names)[:count]


def main(languages: str, text: str, name_list: str, entries: str = "1000000") -> None:
    pair = Pair.parse(languages)
    names = many_names(name_list, pair, int(entries))
    lines = list(islice(read_lines(text), LINES))
    with TemporaryDirectory() as scratch:
        os.environ["NEINT_CACHE"] = scratch
        write_lines(file := Path(scratch, "names.tsv"), (f"{name}\t{name}" for name in names))
        _, first = timed(lambda: Dictionary.read(file, pair))
        dictionary, again = timed(lambda: Dictionary.read(file, pair))
        found, seconds = timed(lambda: sum(len(dictionary.find(line)) for line in lines))
    print(f"neint: ready in {first:.1f} s, then in {again:.2f} s;", end=" ")
    print(f"{len(lines) / seconds:,.0f} lines a second, {found:,} names")

    language = spacy.blank(pair.source.code)
    matcher = PhraseMatcher(language.vocab)
    _, ready = timed(lambda: matcher.add("NAME", list(map(language.make_doc, names))))
    found, seconds = timed(lambda: sum(len(matcher(language.make_doc(line))) for line in lines))
    print(f"spaCy: ready in {ready:.1f} s;", end=" ")
    print(f"{len(lines) / seconds:,.0f} lines a second, {found:,} names, which may overlap")


if __name__ == "__main__":
    main(*sys.argv[1:])
