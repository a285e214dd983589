"""What a result was computed with, so that someone else can compute it again."""

import platform
from importlib.metadata import distributions
from typing import Any

from neint.ner.pipelines import RELEASE
from neint.runtime.hardware import count_cores, describe

_LIBRARIES = (
    "neint", "torch", "ctranslate2", "numpy", "numba", "sentencepiece", "sacrebleu", "spacy",
    "rjieba", "transformers", "nltk", "stanza",
)  # fmt: skip


def environment() -> dict[str, Any]:
    """This machine, and the versions of those libraries here that can move a score."""
    versions = {
        found.name: found.version for name in _LIBRARIES for found in distributions(name=name)
    }
    return {
        "versions": versions | {"spacy_pipelines": RELEASE, "python": platform.python_version()},
        "hardware": {"cpu": describe("cpu"), "cores": count_cores(), "system": platform.platform()},
    }
