"""A cache for the hottest loops, where even a call of `functools.lru_cache` counts."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """Works out each value once. A hit costs no more than in any dict."""

    __slots__ = ("_most", "_work_out")

    def __init__(self, work_out: Callable[[Key], Value], most: int | None = None) -> None:
        """With `most` values, it forgets them all and starts again."""
        self._work_out, self._most = work_out, most

    def __missing__(self, key: Key) -> Value:
        if len(self) == self._most:
            self.clear()
        value = self[key] = self._work_out(key)
        return value
