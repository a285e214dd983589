"""Scores what came back from the GPU, and writes the docs' tables in Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import neint
from neint.evaluation.results import Results
from neint.report.formats import markdown_table
from neint.report.table import Table, tables
from visit.bundle import RESULTS, RUN, TRANSLATIONS, Plan, Result, unpack

_NOT_MEASURED = "not measured"
_COMPARISON_SECONDS = 240
_TRAINING_RATIOS = {4096: 6, 16_384: 3}
_TRANSLATING_RATIO = 4
_HYBRID_NE_MATCH = {"zh-en": 55, "en-de": 78}
_NAME_ACCURACY = {"zh-en joint": "41", "en-zh joint": "75"}
_ENGINES = {"torch": "neint", "sockeye": "Sockeye 3", "opennmt": "OpenNMT-py"}

Cells = list[str]


def report(folders: Sequence[Path]) -> Iterator[str]:
    """Of a row that ran several times, the last success counts, in the order of the folders."""
    results = [result for file in _find(folders, RESULTS) for result in Result.read(file)]
    measured = {(one.bundle, one.part, one.row): one for one in results if not one.failure}
    failed = {(one.bundle, one.part, one.row): one for one in results if one.failure}

    def part(name: str) -> dict[str, dict[str, Any]]:
        return {one.row: one.figures for one in measured.values() if one.part == name}

    comparisons = list(_score([one for one in measured.values() if one.part == "compare"], folders))
    rows = [
        ["The GPU tests", part("tests").get("tests", {}).get("outcome", _NOT_MEASURED), "all pass"],
        *_comparison_rows(comparisons),
        *_training_rows(part("training")),
        *_translating_rows(part("translating")),
        *_tuning_rows(part("tuning")),
        *_name_rows(part("names")),
    ]
    machines = dict.fromkeys(one.figures["machine"] for one in measured.values())
    notes = [f"Measured on {machine}." for machine in machines]
    notes += [
        f"Failed: {' '.join(key)}. {str(one.failure).splitlines()[-1]}"
        for key, one in failed.items()
        if key not in measured
    ]
    yield from markdown_table(Table("On a GPU", ["Work", "Measured", "Target"], [rows], notes))
    for _, scores in comparisons:
        yield from markdown_table(tables(scores)[0])


def _find(folders: Iterable[Path], pattern: str) -> list[Path]:
    return [file for folder in folders for file in sorted(folder.rglob(pattern))]


def _score(compared: Sequence[Result], folders: Sequence[Path]) -> Iterator[tuple[Result, Results]]:
    """Lay each comparison's translations into its bundle's run, and let that go on."""
    waiting = {one.bundle: one for one in compared}
    returned = _find(folders, TRANSLATIONS.format(bundle="*"))
    for bundle in _find(folders, "*.tar.xz"):
        if bundle in returned or not waiting:
            continue
        with TemporaryDirectory() as scratch:
            unpack(bundle, folder := Path(scratch))
            if result := waiting.pop(Plan.load(folder).id, None):
                for translations in _find(folders, TRANSLATIONS.format(bundle=result.bundle)):
                    unpack(translations, folder)
                to_run = neint.resume(folder / RUN, until="report", dry_run=True).steps
                if any(step.startswith("train") for step in to_run):
                    raise SystemExit(
                        f"The translations of {bundle} are missing, or are from other code."
                    )
                scores = neint.resume(folder / RUN, until="report").results
                assert scores
                yield result, scores
    if waiting:
        raise SystemExit(f"None of the folders has the bundle {next(iter(waiting))}.")


def _comparison_rows(comparisons: Sequence[tuple[Result, Results]]) -> Iterator[Cells]:
    by_pair = {scores.pair: (result, scores) for result, scores in comparisons}
    for pair, target in _HYBRID_NE_MATCH.items():
        targets = {
            "five systems, seconds": f"{_COMPARISON_SECONDS}",
            "hybrid's ne_match": f"{target}",
            "hybrid's BLEU, less the baseline's": "0",
            "hybrid's precision, less the baseline's": "0",
        }
        figures = _comparison(*by_pair[pair]) if pair in by_pair else [_NOT_MEASURED] * len(targets)
        for (work, wanted), figure in zip(targets.items(), figures, strict=True):
            yield [f"{pair}: {work}", figure, wanted]


def _comparison(result: Result, scores: Results) -> Cells:
    systems = {one.name: one for one in scores.systems}

    def of(system: str, metric: str) -> float:
        return systems[system].overall(metric) or 0.0

    leads = [of("hybrid", metric) - of("baseline", metric) for metric in ("bleu", "ne_precision")]
    seconds, ne_match = result.figures["seconds"], of("hybrid", "ne_match")
    return [f"{seconds:.0f}", f"{ne_match:.1f}", *(f"{lead:+.1f}" for lead in leads)]


def _training_rows(rows: dict[str, dict[str, Any]]) -> Iterator[Cells]:
    batches = {int(row.split(":")[1]) for row in rows} | set(_TRAINING_RATIOS)
    for tokens in sorted(batches):
        work = f"Training, {tokens:,} tokens a batch"
        speeds = {engine: rows.get(f"{engine}:{tokens}", {}).get("speed") for engine in _ENGINES}
        for engine, speed in speeds.items():
            if speed:
                yield [f"{work}: {_ENGINES[engine]}, target tokens a second", f"{speed:,}", ""]
        target = f"{_TRAINING_RATIOS[tokens]}x" if tokens in _TRAINING_RATIOS else ""
        yield [f"{work}: neint over Sockeye 3", _ratio(speeds["torch"], speeds["sockeye"]), target]


def _translating_rows(rows: dict[str, dict[str, Any]]) -> Iterator[Cells]:
    sockeyes = [figures for row, figures in rows.items() if row.startswith("sockeye")]
    ours, theirs = rows.get("torch", {}), max(sockeyes, key=lambda one: one["speed"], default={})
    for name, figures in (("neint", ours), ("Sockeye 3 at its best", theirs)):
        if figures:
            yield [f"Translating: {name}, sentences a second", f"{figures['speed']:,.0f}", ""]
            yield [f"Translating: {name}, BLEU", f"{figures['bleu']:.2f}", ""]
    ratio = _ratio(ours.get("speed"), theirs.get("speed"))
    yield ["Translating: neint over Sockeye 3", ratio, f"{_TRANSLATING_RATIO}x"]


def _tuning_rows(rows: dict[str, dict[str, Any]]) -> Iterator[Cells]:
    ours = rows.get("neint", {})
    peers = (figures["speed"] for row, figures in rows.items() if row.startswith("trainer"))
    yield ["Fine-tuning 600M: gigabytes", str(ours.get("gigabytes", _NOT_MEASURED)), "16"]
    if ours:
        yield ["Fine-tuning 600M: target tokens a second", f"{ours['speed']:,}", ""]
    ratio = _ratio(ours.get("speed"), max(peers, default=None))
    yield ["Fine-tuning 600M: neint over Seq2SeqTrainer", ratio, "2x"]


def _name_rows(rows: dict[str, dict[str, Any]]) -> Iterator[Cells]:
    if not rows:
        yield ["The name model", _NOT_MEASURED, ""]
    for row, figures in rows.items():
        work = f"The name model: {row}"
        yield [f"{work}, seconds", f"{figures['seconds']:.0f}", ""]
        yield [f"{work}, accuracy", f"{figures['accuracy']:.1f}", _NAME_ACCURACY.get(row, "")]


def _ratio(ours: float | None, theirs: float | None) -> str:
    return f"{ours / theirs:.1f}x" if ours and theirs else _NOT_MEASURED
