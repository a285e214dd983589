"""The user's dictionary: names with the translations that must, or must not, be written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ne_translator.names import FORBIDDEN, Name, by_type, lookup_key
from neint.files.given import Names
from neint.files.name_lists import digest_of_names, load_names, read_names
from neint.languages import Language, Pair
from neint.names.indexes import cached_index
from neint.names.matching import Matcher, leftmost_longest
from neint.names.tokens import Strictness
from neint.runtime.garbage import without_collector
from neint.text.sentence import Span

_DIGEST = "digest.txt"
_ENTRIES_TO_REMEMBER = 100_000


class Entries(NamedTuple):
    """What a dictionary says about one name."""

    allowed: list[Name]
    """The first is preferred. There are none if it only forbids."""
    forbidden: list[Name]


class Occurrence(NamedTuple):
    start: int
    end: int
    entries: Entries


@dataclass(frozen=True)
class Dictionary:
    _layers: Sequence[Matcher] = ()
    """An earlier one overrides a later one."""
    digest: str = ""
    """Of its entries, however its file had them."""

    @classmethod
    def of(cls, names: Sequence[Name], source: Language) -> Dictionary:
        rows = (
            (name.source, f"{number}\t{name.source}\t{name.target}\t{name.type or ''}")
            for number, name in enumerate(names)
        )
        layers = [Matcher.of_values(rows, source, Strictness.FORMS)] if names else []
        return cls(layers, digest_of_names(names))

    @classmethod
    def read(
        cls, path: Names | None, pair: Pair, encoding: str = "utf-8", *, is_list: bool = False
    ) -> Dictionary:
        """A large file is indexed once, and opens at once from then on. A list forbids nothing."""
        if path is None:
            return cls()
        read = partial(read_names, path, pair, encoding=encoding, is_dictionary=not is_list)
        if not isinstance(path, str | PathLike):
            return cls.of(read(), pair.source)
        return cls._indexed(Path(path), pair, f"{encoding} {is_list}", read)

    @classmethod
    def load(cls, path: Path | None, pair: Pair) -> Dictionary:
        """One that a run or a model folder holds."""
        return cls._indexed(path, pair, "stored", partial(load_names, path)) if path else cls()

    @classmethod
    @without_collector()
    def _indexed(
        cls, path: Path, pair: Pair, way: str, read: Callable[[], list[Name]]
    ) -> Dictionary:
        """`way` says how the file is read."""
        index = cached_index(
            path, [pair.tag, way], lambda to: cls.of(read(), pair.source)._save(to)
        )
        if index is None:
            return cls.of(read(), pair.source)
        matcher = Matcher.load(index, pair.source, Strictness.FORMS)
        return cls([matcher], (index / _DIGEST).read_text("ascii"))

    def _save(self, folder: Path) -> None:
        self._layers[0].save(folder)
        (folder / _DIGEST).write_text(self.digest, "ascii")

    def before(self, other: Dictionary) -> Dictionary:
        """Both as one, in which this one's translations win."""
        return Dictionary([*self._layers, *other._layers])

    def __bool__(self) -> bool:
        return bool(self._layers)

    def find(self, text: str, entities: Collection[Span] = ()) -> list[Occurrence]:
        """From left to right, the longest of its names at each place, in any form."""
        found = [match for layer in self._layers for match in layer.find_all(text, entities)]
        if not found:
            return []
        equals = defaultdict(list)
        for start, end, values, likeness in found:
            equals[start, end, likeness].append(values)
        return [
            Occurrence(start, end, _entries(tuple(equals[start, end, likeness])))
            for start, end, _, likeness in leftmost_longest(found)
        ]

    def entries(self, name: str) -> Entries:
        whole = (one for one in self.find(name) if (one.start, one.end) == (0, len(name)))
        return next((one.entries for one in whole), Entries([], []))

    def variants(self, source: str, type: str | None = None) -> list[Name]:
        return by_type(self.entries(source).allowed, type)


@lru_cache(_ENTRIES_TO_REMEMBER)
def _entries(rows: tuple[tuple[str, ...], ...]) -> Entries:
    """Of the names that fit a place equally well, the first with a translation counts.

    What any of them forbids is forbidden.
    """
    equals = list(map(_names, rows))
    forbidden = [name for names in equals for name in names if name.type == FORBIDDEN]
    banned = {lookup_key(name.target) for name in forbidden}
    allowed = (
        [name for name in names if lookup_key(name.target) not in banned] for names in equals
    )
    return Entries(next(filter(None, allowed), []), forbidden)


def _names(values: Iterable[str]) -> list[Name]:
    """In the order of their file."""
    rows = [value.split("\t") for value in values]
    rows.sort(key=lambda row: int(row[0]))
    return [Name(source, target, type or None) for _, source, target, type in rows]
