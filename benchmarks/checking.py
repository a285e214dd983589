"""How well `check` and `ne_accuracy` agree with planted errors, raters and second translators.

Each set is cut in two. The rules were tuned on the half `dev`, and the docs give the half `test`.

Usage: python benchmarks/checking.py DATA dev|test [demetr] [mqm] [references]
"""

import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import neint
from neint.checking.findings import Finding
from neint.evaluation.accuracy import Accuracy
from neint.evaluation.judge import Verdict, Verdicts, count_hits
from neint.evaluation.testset import Output, TestData
from neint.files.lines import load_lines, write_lines
from neint.languages import Language, Pair
from neint.names.tagging import TaggerOf
from neint.ner.choices import default_tagger
from neint.text.sentence import Place, Sentence

Row = dict[str, Any]
_DEMETR = {
    "chinese_simple": "zh", "czech": "cs", "french": "fr", "german": "de", "hindi": "hi",
    "italian": "it", "japanese": "ja", "polish": "pl", "russian": "ru", "spanish": "es",
}  # fmt: skip


def _rows(path: Path) -> list[Row]:
    return list(map(json.loads, load_lines(path)))


@contextmanager
def _files(*texts: Sequence[str]) -> Iterator[list[Path]]:
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, str(number)) for number in range(len(texts))]
        for path, lines in zip(paths, texts, strict=True):
            write_lines(path, lines)
        yield paths


def _check(pair: str, sources: list[str], targets: list[str]) -> list[list[Finding]]:
    with _files(sources, targets) as (source, target):
        checked = neint.check(source, target, pair=pair)
    by_line: list[list[Finding]] = [[] for _ in sources]
    for finding in checked:
        by_line[finding.line - 1].append(finding)
    return by_line


def _tag(language: Language, lines: Sequence[str]) -> list[Sentence]:
    return list(TaggerOf(default_tagger(language), language).tag(lines))


def _judge(pair: str, sources: list[str], references: list[str], outputs: list[str]) -> Verdicts:
    ours, theirs = languages = Pair.parse(pair)
    tagged = [[one] for one in _tag(theirs, references)]
    data = TestData("", languages, tagged, source=_tag(ours, sources))
    return Accuracy(data, lambda *_: None).judge(Output(_tag(theirs, outputs), is_tagged=True))


def _print_shares(title: str, found: dict[str, list[bool]]) -> None:
    shares = (f"{kind} {fmean(hits):.1%} of {len(hits):,}" for kind, hits in found.items())
    print(f"{title}: {', '.join(shares)}")


def demetr(data: Path, half: int) -> None:
    flagged, missed = defaultdict[str, list[bool]](list), defaultdict[str, list[bool]](list)
    by_kind = {
        kind: [
            row
            for row in _rows(data / f"errors/demetr/ne_{kind}.jsonl.xz")
            if row["id"] // 2 % 2 == half
        ]
        for kind in ("replaced", "removed")
    }
    by_kind["good"] = list({row["id"]: row for rows in by_kind.values() for row in rows}.values())
    for name, code in _DEMETR.items():
        for kind, rows in by_kind.items():
            own = [row for row in rows if row["lang"] == name]
            texts = {key: [row[key] for row in own] for key in ("src", "ref", "good", "bad")}
            found = _check(f"{code}-en", texts["src"], texts["good" if kind == "good" else "bad"])
            flagged[kind] += map(bool, found)
            if kind != "good":
                missed[kind] += _planted_misses(f"{code}-en", texts)
    _print_shares("check flags", flagged)
    _print_shares(
        "ne_accuracy misses", {**missed, "both": [*missed["replaced"], *missed["removed"]]}
    )


def _planted_misses(pair: str, texts: dict[str, list[str]]) -> Iterator[bool]:
    """For each error that takes away a tagged person, place or organisation: is it a new miss?"""
    english = Pair.parse(pair).target
    good, bad = (_judge(pair, texts["src"], texts["ref"], texts[key]) for key in ("good", "bad"))
    for tagged, spoilt, before, after in zip(
        _tag(english, texts["good"]), texts["bad"], good, bad, strict=True
    ):
        names = (english.bare(tagged.name(entity)).lower() for entity in tagged.entities)
        if any(name not in spoilt.lower() for name in names):
            yield count_hits(after) < count_hits(before)


def _touches(row: Row, found: Finding | Verdict) -> bool:
    """Whether a rater marked either side of it, for anything but style or punctuation."""
    places = {
        "src": found.source,
        "mt": found.target if isinstance(found, Finding) else found.written,
    }
    return any(
        (place := places[error["side"]])
        and error["start"] < place.end
        and place.start < error["end"]
        for error in row["errors"]
        if not error["category"].startswith("style") and "punctuation" not in error["category"]
    )


def mqm(data: Path, half: int) -> None:
    rows = _rows(data / "errors/mqm23-zh-en/zh-en.jsonl.xz")
    documents = sorted({row["doc"] for row in rows})[half::2]
    touching, rated = defaultdict[str, list[bool]](list), []
    findings: list[int] = []
    seconds = 0.0
    for system in sorted({row["system"] for row in rows} - {"refA"}):
        own = [row for row in rows if row["system"] == system and row["doc"] in documents]
        sources, references, outputs = ([row[key] for row in own] for key in ("src", "ref", "mt"))
        started = time.monotonic()
        found = _check("zh-en", sources, outputs)
        seconds += time.monotonic() - started
        for row, line, verdicts in zip(
            own, found, _judge("zh-en", sources, references, outputs), strict=True
        ):
            touching["findings"] += (_touches(row, finding) for finding in line)
            misses = [verdict for verdict in verdicts if verdict.place is None]
            touching["misses"] += (_touches(row, miss) for miss in misses)
            touching["misses with a place in the output"] += (
                _touches(row, miss) for miss in misses if miss.written
            )
        findings += map(len, found)
        rated += own
    _print_shares("touch a rater's span", touching)
    print(f"check: {len(rated) / seconds:.0f} lines a second")
    _beside_quality_estimation(rated, findings)


def _beside_quality_estimation(rows: list[Row], findings: list[int]) -> None:
    """How well each score tells the lines in which a rater marked a name."""
    outputs = _tag(Pair.parse("zh-en").target, [row["mt"] for row in rows])
    labels = {
        "name format": [
            any("name format" in error["category"] for error in row["errors"]) for row in rows
        ],
        "any marked name": [
            any(
                _touches(row, Finding(0, "added", None, Place.of(name, one.text)))
                for name in one.entities
            )
            for row, one in zip(rows, outputs, strict=True)
        ],
    }
    scores = {"check": np.array(findings, float)}
    for metric, _ in Counter(metric for row in rows for metric in row["qe"]).most_common():
        scores[metric] = -np.array([row["qe"].get(metric, np.nan) for row in rows], float)
    for label, marks in labels.items():
        areas = (
            f"{name} {_area_under_curve(score, np.array(marks)):.2f}"
            for name, score in scores.items()
        )
        print(f"AUC for {label} ({sum(marks):,} of {len(marks):,} lines): {', '.join(areas)}")


def _area_under_curve(scores: Any, marks: Any) -> float:
    """The chance that a marked line scores above another. A tie counts half."""
    known = ~np.isnan(scores)
    marked, others = scores[known & marks], np.sort(scores[known & ~marks])
    below = np.searchsorted(others, marked, "left") + np.searchsorted(others, marked, "right")
    return float(below.mean() / 2 / len(others))


def references(data: Path, half: int) -> None:
    hits = {}
    for folder in sorted(filter(Path.is_dir, (data / "two-references").iterdir())):
        texts = (
            load_lines(next(folder.glob(f"{name}.*")))[half::2]
            for name in ("source", "first", "second")
        )
        hits[folder.name] = [
            one.place is not None for line in _judge(folder.name, *texts) for one in line
        ]
    _print_shares("ne_accuracy of the second translation", hits)


if __name__ == "__main__":
    folder, part, *chosen = sys.argv[1:]
    for measure in (demetr, mqm, references):
        if measure.__name__ in chosen or not chosen:
            measure(Path(folder), ("dev", "test").index(part))
