"""The report's plots, as SVG whose text is real text."""

import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from colorsys import hsv_to_rgb
from contextlib import contextmanager
from itertools import chain, count
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from neint.evaluation.results import Results, SystemScores, TestSet
from neint.evaluation.subsets import OFTEN
from neint.report.table import HEADINGS, typed_metric
from neint.text.sentence import ENTITY_TYPES

_GREY = "#7b8494"
_COLOURS = (
    "#2f6fde", "#e08a1e", "#12967a", "#c2418c", "#7a5bd6", "#b5483a", "#2aa3c4", "#8a9a1b",
    "#f08fb0", "#8c6239", "#d4b800",
)  # fmt: skip
_GOLDEN_ANGLE = 0.382
"""As a share of the colour wheel. Hues that are so far apart never repeat."""
_SATURATION, _BRIGHTNESS = 0.55, 0.7
_INK, _SOFT, _AXIS, _GRID, _CARD = "#1d2433", "#586174", "#c9ced8", "#e9ecf1", "#fefefe"
_THEMED = {_INK: "ink", _SOFT: "soft", _AXIS: "edge", _GRID: "line", _CARD: "card"}
"""These become the page's own colours, which follow the system's theme."""
_WIDTH, _HEIGHT = 4.4, 3.3
"""In inches. At this width, text is still readable on a phone."""
_HEIGHT_OF_A_ROW = 0.19
_LONGEST_LABEL, _LABEL_HEAD, _LABEL_TAIL = 34, 14, 18
"""In characters. A longer name in a legend keeps only its head and its tail."""
_LEGEND_WIDTH, _MARKER_WIDTH = 54, 6
"""In characters."""
_MOST_LEGEND_COLUMNS = 4
_GROUP_THICKNESS = 0.8
"""The share of a category's room that its bars take."""
_BAR_LABEL: Any = {"fontsize": 9.5, "color": _SOFT}
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "neint",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": _INK,
    "axes.labelcolor": _SOFT,
    "axes.edgecolor": _AXIS,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": _GRID,
    "xtick.color": _SOFT,
    "ytick.color": _SOFT,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}


class Plot(NamedTuple):
    title: str
    caption: str
    svg: str


def colours(systems: Sequence[SystemScores]) -> dict[str, str]:
    """The baseline is grey."""
    ranked = [one.name for one in systems if not one.bound]
    more = (to_hex(hsv_to_rgb(n * _GOLDEN_ANGLE % 1, _SATURATION, _BRIGHTNESS)) for n in count())
    return dict(zip(ranked, chain([_GREY, *_COLOURS], more), strict=False))


def score_plots(results: Results, test: TestSet) -> Iterator[Plot]:
    systems = results.of(test)
    ranked, baseline = [one for one in systems if not one.bound], systems[0]
    if test.ranking and test.ranking.metric != "bleu" and baseline.bleu is not None:
        metric = test.ranking.metric
        caption = "Bars are 95% intervals."
        if any(one.bound for one in systems):
            caption += (
                " A dashed line runs from filling every tag with UNK up to the oracle's filling."
            )
        drawn = _draw(lambda axes: _trade_off(axes, systems, metric), len(ranked) // 2)
        yield Plot("Names against BLEU", caption, drawn)
    typed = typed_metric(results, test)
    if baseline.overall(typed) is not None:
        counts = test.shared_entities or test.entities
        labels = {type: f"{type} ({counts[type]:,})" for type in map(str, ENTITY_TYPES)}
        bars = _bars(ranked, typed, labels, lambda one: getattr(one, typed))
        yield Plot("By type", "In brackets, the names that are counted.", bars)
    if baseline.by_frequency and baseline.ne_match["all"] is not None:
        bands = {band: f"{band} ({test.subsets[band]:,})" for band in baseline.by_frequency}
        bars = _bars(ranked, "ne_match", bands, lambda one: one.by_frequency or {})
        caption = (
            f"How often the name stands in the training targets. Often is {OFTEN} times or more."
        )
        yield Plot("By training frequency", caption, bars)


def training_plots(
    systems: Sequence[SystemScores], seconds: Sequence[tuple[str, float]]
) -> Iterator[Plot]:
    if any(one.training for one in systems):
        caption = "A method that masks names has an easier target, so its loss is not comparable."
        yield Plot(
            "Learning curves",
            caption,
            _draw(lambda axes: _curves(axes, systems), len(colours(systems)) // 2),
        )
    if seconds:
        caption = "Summed over each kind of step. Steps overlap, so the run itself was shorter."
        yield Plot("Time per step", caption, _draw(lambda axes: _times(axes, seconds)))


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        yield


def _draw(fill: Callable[[Axes], None], more_rows: int = 0) -> str:
    with _styled():
        height = _HEIGHT + more_rows * _HEIGHT_OF_A_ROW
        figure = Figure(figsize=(_WIDTH, height), layout="constrained")
        fill(figure.subplots())
        text = io.StringIO()
        figure.savefig(
            text,
            format="svg",
            transparent=True,
            metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")),
        )
    svg = text.getvalue()[text.getvalue().index("<svg") :]
    for colour, name in _THEMED.items():
        svg = svg.replace(f": {colour}", f": var(--{name})")
    return svg


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else f"{name[:_LABEL_HEAD]}…{name[-_LABEL_TAIL:]}"


def _legend(axes: Axes, handles: Sequence[object], names: Sequence[str]) -> None:
    short = list(map(_shortened, names))
    column_width = max(map(len, short)) + _MARKER_WIDTH
    columns = max(1, min(_MOST_LEGEND_COLUMNS, _LEGEND_WIDTH // column_width))
    axes.figure.legend(handles, short, loc="outside upper left", ncols=columns, handlelength=1)  # type: ignore[call-overload]


def _trade_off(axes: Axes, systems: Sequence[SystemScores], metric: str) -> None:
    by_name, palette, handles = {one.name: one for one in systems}, colours(systems), []
    for name, colour in palette.items():
        one = by_name[name]
        x, y = one.bleu or 0, one.overall(metric) or 0
        x_error, y_error = (
            np.abs(np.array(one.intervals[key] or (at, at))[:, None] - at)
            for key, at in (("bleu", x), (metric, y))
        )
        axes.errorbar(x, y, y_error, x_error, color=colour, alpha=0.45, linewidth=1.2)
        handles += axes.plot(x, y, "o", color=colour, markersize=7, markeredgecolor=_CARD, zorder=3)
        if (low := by_name.get(f"{name}-unk")) and (high := by_name.get(f"{name}-oracle")):
            xs, ys = np.array(
                [(end.bleu, end.overall(metric)) for end in (low, one, high)], float
            ).T
            axes.plot(
                xs, ys, "--o", color=colour, linewidth=1, markerfacecolor=_CARD, markevery=[0, 2]
            )
    axes.set(xlabel="BLEU", ylabel=f"{HEADINGS[metric]} (%)")
    _legend(axes, handles, list(palette))


def _bars(
    systems: Sequence[SystemScores],
    metric: str,
    labels: dict[str, str],
    rates: Callable[[SystemScores], dict[str, float | None]],
) -> str:
    """They lie flat, so that any number of them has room for its figure."""

    def fill(axes: Axes) -> None:
        width, palette, handles = _GROUP_THICKNESS / len(systems), colours(systems), []
        for index, one in enumerate(systems):
            values = [rates(one)[key] for key in labels]
            places = np.arange(len(labels)) - _GROUP_THICKNESS / 2 + width * (index + 0.5)
            lengths = [value or 0 for value in values]
            handles.append(axes.barh(places, lengths, width * 0.9, color=palette[one.name]))
            texts = ["n/a" if value is None else f"{value:.0f}" for value in values]
            axes.bar_label(handles[-1], texts, padding=2, **_BAR_LABEL)
        axes.set_yticks(range(len(labels)), list(labels.values()))
        axes.set(xlabel=f"{metric} (%)", ylim=(len(labels) - 0.5, -0.5))
        axes.margins(x=0.1)
        axes.yaxis.grid(visible=False)
        _legend(axes, handles, list(palette))

    rows_with_legend = len(systems) * (len(labels) + 2)
    return _draw(fill, max(0, rows_with_legend - int(_HEIGHT / _HEIGHT_OF_A_ROW) + 3))


def _curves(axes: Axes, systems: Sequence[SystemScores]) -> None:
    palette, handles = colours(systems), {}
    for one in systems:
        if one.training:
            updates, losses, _ = zip(*one.training.curve, strict=True)
            (handles[one.name],) = axes.plot(
                updates, losses, ".-", color=palette[one.name], linewidth=1.5
            )
    axes.set(xlabel="Updates", ylabel="Dev loss (nats a token)")
    _legend(axes, list(handles.values()), list(handles))


def _times(axes: Axes, seconds: Sequence[tuple[str, float]]) -> None:
    totals: dict[str, float] = defaultdict(float)
    for step, taken in seconds:
        totals[step if step.startswith("train ") else step.split()[0]] += taken
    bars = axes.barh(range(len(totals)), list(totals.values()), color=_COLOURS[0], height=0.65)
    axes.bar_label(bars, [f"{total:,.0f} s" for total in totals.values()], padding=3, **_BAR_LABEL)
    axes.set_yticks(range(len(totals)), list(totals))
    axes.set(xlabel="Seconds")
    axes.margins(x=0.12)
    axes.invert_yaxis()
    axes.yaxis.grid(visible=False)
