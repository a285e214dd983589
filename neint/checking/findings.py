"""What `check` finds."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

from neint.text.sentence import Place

Kind = Literal["dictionary", "missing", "changed", "added", "untranslated", "inconsistent"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Finding(NamedTuple):
    line: int
    """Counted from 1."""
    kind: Kind
    source: Place | None
    target: Place | None
    expected: Sequence[str] = ()
    """What the translation should have, where that is known. The first is preferred."""
    unit: str = ""
    """In a document, as `cue 3`. The offsets are then in its plain text."""

    @property
    def message(self) -> str:
        source, target = (
            f'"{place.text}"' if place else "" for place in (self.source, self.target)
        )
        disobeyed = "is left as it is" if source == target else f"became {target}"
        said = {
            "dictionary": f"{source} {disobeyed if target else 'is not as listed'}",
            "missing": f"{source} is not in the translation",
            "changed": f"{source} became {target}",
            "added": f"{target} is not in the source",
            "untranslated": f"{target} is left in the source's script",
            "inconsistent": f"{source} is {target} here, and otherwise elsewhere",
        }[self.kind]
        expected = " or ".join(f'"{name}"' for name in self.expected)
        if self.unit:
            said += f" in {self.unit}"
        return f"{said}; expected {expected}" if expected else said

    def as_dict(self) -> dict[str, Any]:
        source, target = (place and place._asdict() for place in (self.source, self.target))
        about = {"line": self.line, "kind": self.kind, "source": source, "target": target}
        return about | {"expected": [*self.expected]} | ({"unit": self.unit} if self.unit else {})
