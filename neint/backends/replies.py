"""Keeps a translator's replies on disk, each under a digest of what was asked."""

import json
import sqlite3
import time
from pathlib import Path

from neint.runtime.cache import cache_folder
from neint.runtime.progress import warn

_ONLY_THE_USER = 0o700
_DAY = 24 * 60 * 60
_DAYS_UNFINISHED = 40
"""Longer than a monthly quota takes to come back."""
_SECONDS_FOR_A_LOCK = 60
_TABLES = """
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, outputs TEXT, time REAL);
    CREATE TEMPORARY TABLE used (key TEXT PRIMARY KEY);
"""


class Replies:
    def __init__(self, path: Path) -> None:
        try:
            path.parent.mkdir(_ONLY_THE_USER, parents=True, exist_ok=True)
            self._database = _connect(str(path))
        except (OSError, sqlite3.Error) as error:
            warn(f"The translator's replies cannot be kept in {path}: {error}.")
            self._database = _connect(":memory:")

    @classmethod
    def of_unfinished_texts(cls) -> "Replies":
        """In the user's cache. Whoever finishes a text calls `forget_used`."""
        replies = cls(cache_folder() / "replies" / "unfinished.sqlite")
        oldest = time.time() - _DAYS_UNFINISHED * _DAY
        replies._database.execute("DELETE FROM replies WHERE time < ?", [oldest])
        return replies

    def recall(self, key: str) -> list[str] | None:
        self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])
        query = "SELECT outputs FROM replies WHERE key = ?"
        rows = self._database.execute(query, [key]).fetchall()
        return next((json.loads(outputs) for (outputs,) in rows), None)

    def keep(self, key: str, outputs: list[str]) -> None:
        row = key, json.dumps(outputs), time.time()
        self._database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", row)

    def forget_used(self) -> None:
        """Delete all that this object was asked for."""
        self._database.execute("DELETE FROM replies WHERE key IN (SELECT key FROM used)")
        self._database.execute("DELETE FROM used")


def _connect(place: str) -> sqlite3.Connection:
    """Each statement is stored at once, so a kill loses nothing."""
    database = sqlite3.connect(
        place, _SECONDS_FOR_A_LOCK, isolation_level=None, check_same_thread=False
    )
    database.executescript(_TABLES)
    return database
