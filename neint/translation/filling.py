"""Where a system's names come from: its tables in order or its memory, and its name model."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ne_translator.memory import Memory
from ne_translator.model import NameModel
from ne_translator.names import NameTable
from ne_translator.ranking import RankingTranslator
from ne_translator.translator import Candidate, NameTranslator
from neint.engines import Compute
from neint.files.name_lists import load_names
from neint.languages import Pair
from neint.languages.bare import bare, without_article, without_possessive
from neint.methods.base import Fill, Knowledge, Request
from neint.names.spotting.spotter import Spotter
from neint.translation.manifest import NAME_FILES, NameModelManifest

MEMORY = "memory.json"


class NameFiles(NamedTuple):
    """Where each source of names is stored. Any may be absent."""

    dictionary: Path | None = None
    lexicon: Path | None = None
    names: Path | None = None
    guesses: Path | None = None
    model: Path | None = None
    memory: Path | None = None

    @classmethod
    def of_model(cls, folder: Path) -> "NameFiles":
        return cls(*(folder / file for file in NAME_FILES))


def load_table(path: Path | None) -> NameTable:
    return NameTable(load_names(path) if path and path.exists() else ())


def open_name_model(folder: Path, compute: Compute) -> NameModel:
    return NameModel(folder, NameModelManifest.load(folder).setup.start(compute))


def load_knowledge(dictionary: NameTable, memory: Path | None, pair: Pair) -> Knowledge:
    remembered = Memory.load(memory) if memory and memory.exists() else Memory()
    return Knowledge(dictionary, Spotter(remembered, pair))


def load_fill(files: NameFiles, knowledge: Knowledge, pair: Pair, compute: Compute) -> Fill:
    model = open_name_model(files.model, compute) if files.model and files.model.exists() else None
    if files.memory and files.memory.exists():
        return _by_ranking(knowledge, model, pair)
    return _by_look_up(files, knowledge.dictionary, model, pair)


def _by_ranking(knowledge: Knowledge, model: NameModel | None, pair: Pair) -> Fill:
    separator = {"zh": "·", "ja": "・"}.get(pair.target, " ")
    translator = RankingTranslator(
        knowledge.dictionary, knowledge.spotter.memory, model, pair.needs_spelling, separator
    )
    return lambda requests: translator.translate([(one.name, one.type) for one in requests])


def _by_look_up(
    files: NameFiles, dictionary: NameTable, model: NameModel | None, pair: Pair
) -> Fill:
    tables = {
        "dictionary": dictionary,
        "lexicon": load_table(files.lexicon),
        "names": load_table(files.names),
        "guesses": load_table(None if pair.shares_script else files.guesses),  # a copy does better
    }
    translator = NameTranslator(tables, model, pair.needs_spelling)

    def asked(name: str, type: str) -> tuple[str, str]:
        """As the tagger marked it if a table has that, or else without the source's grammar."""
        forms = name, without_possessive(name), bare(name, pair.source)
        known = (form for form in forms if any(table.variants(form) for table in tables.values()))
        # An organisation's name may end in a possessive, as McDonald's does.
        return next(known, without_article(name, pair.source) if type == "ORG" else forms[-1]), type

    def fill(requests: Sequence[Request]) -> list[Candidate]:
        found = translator.translate([asked(request.name, request.type) for request in requests])
        return [candidates[0] for candidates in found]

    return fill
