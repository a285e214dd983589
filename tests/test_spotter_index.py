"""The index of a large memory, which the spotter keeps in the user's cache."""

from pathlib import Path

import pytest

from ne_translator.memory import Entries, Entry, Memory
from neint.languages import Pair
from neint.names.spotting.spotter import Spotter
from neint.text.sentence import Sentence


def large_memory(path: Path, name: str) -> Memory:
    names = [name, *(f"Filler{number}" for number in range(10_000))]
    entries = {one: Entry([one], "PER", is_sure=True, seen=9, kept=9) for one in names}
    Memory(Entries.of(entries)).save(path)
    return Memory.load(path)


def spotted(memory: Memory) -> list[str]:
    sentence = Spotter(memory, Pair.parse("en-de")).spot(Sentence("then Oldham met Newman"))
    return list(map(sentence.name, sentence.entities))


def test_a_memory_whose_file_was_replaced_shares_no_index_with_the_new_one(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path / "cache"))
    old = large_memory(tmp_path / "memory.json", "Oldham")
    new = large_memory(tmp_path / "memory.json", "Newman")
    assert spotted(old) == ["Oldham"]
    assert spotted(new) == ["Newman"]
    assert any((tmp_path / "cache").glob("dictionaries/*/names.marisa"))
