"""Public corpora, fetched by mtdata and kept in the user's cache."""

import re
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from neint.files.lines import read_lines, write_lines
from neint.languages import Pair
from neint.runtime.cache import cache_folder, make_once
from neint.runtime.errors import UserError
from neint.runtime.progress import say

PREFIX = "mtdata:"
_ID = re.compile(r"\w+-\w+-[\w.]+-(\w+-\w+)")


def fetch_corpus(name: str, pair: Pair) -> list[Path]:
    """The source and target file of a corpus such as `mtdata:Statmt-europarl-9-deu-eng`."""
    corpus = name.removeprefix(PREFIX)
    if not (match := _ID.fullmatch(corpus)):
        raise UserError(f"'{corpus}' is not an mtdata id. `mtdata list -l {pair}` shows them.")
    languages = Pair.parse("-".join(code.partition("_")[0] for code in match[1].split("-")))
    if set(languages.codes) != set(pair.codes):
        raise UserError(f"{corpus} is {languages}, but the pair is {pair}.")
    folder = cache_folder() / "corpora" / corpus
    make_once(folder, partial(_fetch, corpus, languages))
    return [folder / f"{code}.gz" for code in pair.codes]


def _fetch(corpus: str, languages: Pair, scratch: Path) -> Path:
    if find_spec("mtdata") is None:
        raise UserError(
            f"Fetching {corpus} needs an extra. In neint's folder: pip install '.[mtdata]'. "
            "Or give your own files with --train, --dev and --test."
        )
    say(f"Fetching {corpus} into {scratch.parent}")
    rows, sides = scratch / "rows", scratch / "sides"
    with rows.open("wb") as output:  # in a process of its own, since it takes over logging
        command = [sys.executable, "-X", "utf8", "-m", "mtdata", "echo", corpus]
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2]
        reason = "It has no such id." if reason == "AssertionError" else reason
        raise UserError(f"mtdata could not fetch {corpus}. {reason}")
    for column, language in enumerate(languages.codes):
        cells = (f"{line}\t".split("\t")[column] for line in read_lines(rows))
        write_lines(sides / f"{language}.gz", cells)
    return sides
