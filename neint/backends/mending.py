"""The last carrier: a name that no other took through is corrected, as `neint fix` does it."""

from collections.abc import Sequence

from neint.backends.carriers import CORRECTED
from neint.backends.courier import Delivered
from neint.languages import Language
from neint.names.wanted import Marked
from neint.runtime.errors import UserError


def mend(lacking: Sequence[tuple[Marked, Delivered]], language: Language) -> list[Delivered]:
    """Each line's best attempt with all its required names, or else just as it was."""
    if not lacking:
        return []
    from neint.names.correcting import Line, correct  # few texts need it, and it loads slowly

    lines = [
        Line(
            line.sentence.text,
            best.text if best else "",
            [(span, name.entries) for span, name in line.placed() if name.is_required],
        )
        for line, (best, _) in lacking
    ]
    try:
        results = correct(lines, language)
    except UserError:  # the encoder cannot be fetched, and translating apart needs none
        return [delivered for _, delivered in lacking]
    return [
        delivered if result.unsure else _with_text(result.text, line, delivered)
        for (line, delivered), result in zip(lacking, results, strict=True)
    ]


def _with_text(text: str, line: Marked, delivered: Delivered) -> Delivered:
    best = delivered.best
    assert best
    carriers, arrived = list(best.carriers), list(best.arrived)
    for at, name in enumerate(line.names):
        if name.is_required and not arrived[at]:
            carriers[at], arrived[at] = CORRECTED, True
    return Delivered(best._replace(text=text, carriers=tuple(carriers), arrived=arrived), [])
