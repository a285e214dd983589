"""Phonetisaurus, from the PyPI package of that name, as a name model.

It gets the letters that neint's joint model gets: lower case, and Korean syllables taken apart.
Its chunks have up to two letters, or more on a side whose names are much the longer.
"""

import subprocess
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import phonetisaurus

from ne_translator.joint.letters import fold
from ne_translator.names import Name

_ORDER = 8
_USUAL_CHUNK = 2
_RESERVED = str.maketrans(" _|}", "␠␡␢␣")
_BACK = {new: old for old, new in _RESERVED.items()}


def _run(folder: Path, *command: str) -> str:
    environment = phonetisaurus.guess_environment()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return done.stdout.decode()


def _letters(text: str) -> str:
    return fold(text).translate(_RESERVED)


def train(names: Sequence[Name], folder: Path) -> None:
    pairs = [(_letters(name.source), _letters(name.target)) for name in names]
    (folder / "lexicon").write_text("".join(f"{s}\t{' '.join(t)}\n" for s, t in pairs), "utf-8")
    sources, targets = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    chunks = (
        f"--seq{side}_max={_USUAL_CHUNK * max(1, round(ratio))}"
        for side, ratio in ((1, sources / targets), (2, targets / sources))
    )
    deletions = "--seq1_del=false", "--seq2_del=true"
    _run(folder, "phonetisaurus-align", "--input=lexicon", "--ofile=corpus", *deletions, *chunks)
    _run(folder, "estimate-ngram", "-o", str(_ORDER), "-t", "corpus", "-wl", "arpa")
    _run(folder, "phonetisaurus-arpa2wfst", "--lm=arpa", "--ofile=model")


def spell(sources: Sequence[str], folder: Path) -> list[str]:
    words = list(map(_letters, sources))
    (folder / "words").write_text("\n".join(words) + "\n", "utf-8")
    rows = _run(folder, "phonetisaurus-g2pfst", "--model=model", "--wordlist=words").splitlines()
    spelled = {row.split("\t")[0]: row.rpartition("\t")[2].replace(" ", "") for row in rows}
    return [unicodedata.normalize("NFC", spelled.get(one, "").translate(_BACK)) for one in words]
