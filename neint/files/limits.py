"""How large input may be. Each limit is above anything real, and docs/inputs.md states them."""

from typing import NamedTuple

from neint.runtime.errors import UserError

_MB = 1_000_000
MAX_LINE = 100_000
"""Characters. A longer line is no sentence or paragraph."""
MAX_EXPANSION = 200
"""Text packs about 5 to 1. What packs far better is a bomb, or one line over and over."""
_ANY_FILE_MAY_UNPACK_TO = 16 * _MB


class Limit(NamedTuple):
    kind: str
    megabytes: int
    """Unpacked."""
    lines: int

    def check(self, name: object, *, size: int = 0, lines: int = 0) -> None:
        if size > self.megabytes * _MB or lines > self.lines:
            limit = f"{self.lines:,} lines" if lines > self.lines else f"{self.megabytes:,} MB"
            raise UserError(f"{name} is over the limit of {limit} for {self.kind}.")


CORPUS = Limit("a corpus", 100_000, 1_000_000_000)
"""Read as a stream. All the others are held in memory."""
TEXT = Limit("text that is read whole", 4_000, 30_000_000)
NAME_LIST = Limit("a name list", 1_000, 10_000_000)
TEST_SET = Limit("a test set", 200, 200_000)
DOCUMENT = Limit("subtitles, HTML, XLIFF or a TMX that is read whole", 200, 1_000_000)
CONFIG = Limit("a config", 1, 10_000)


def check_expansion(name: object, packed: int, unpacked: int) -> None:
    if unpacked > max(_ANY_FILE_MAY_UNPACK_TO, MAX_EXPANSION * packed):
        raise UserError(
            f"{name} unpacks to over the limit of {MAX_EXPANSION} times its size, as no real text "
            "does. If it is what you meant, unpack it first."
        )


def line_too_long(place: str) -> UserError:
    return UserError(f"{place}: longer than the limit of {MAX_LINE:,} characters.")
