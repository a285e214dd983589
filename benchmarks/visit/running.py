"""Runs a bundle's parts, each row in its own process. This needs the standard library alone."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from visit.bundle import CACHE, LIBRARIES, LOG, RUN, TRANSLATIONS, Plan, Result, pack, unpack

BENCHMARKS = Path(__file__).resolve().parents[1]
_SECONDS_A_PART = 510
"""With unpacking before it and packing after it, that is under nine minutes."""
_SECONDS_A_TRAINING = 150
"""Even a row that hangs leaves time for the others."""
_LINES_OF_A_FAILURE = 12


class Row(NamedTuple):
    name: str
    function: str
    """In `visit.rows`."""
    arguments: Sequence[object] = ()
    most_seconds: float = _SECONDS_A_PART


def rows_of(part: str, plan: Plan) -> list[Row]:
    """The rows that a target rests on come first."""
    if part == "training":
        rivals = [(e, tokens) for tokens in plan.training_batches for e in ("torch", "sockeye")]
        rivals += [("opennmt", tokens) for tokens in plan.training_batches]
        return [Row(f"{e}:{n}", "training", (e, n), _SECONDS_A_TRAINING) for e, n in rivals]
    if part == "translating":
        return [
            Row("model", "train_translator"),
            Row("torch", "translate"),
            *(
                Row(f"sockeye:{precision}:{batch}", "translate_with_sockeye", (precision, batch))
                for precision, batch in plan.sockeye_settings
            ),
        ]
    if part == "tuning":
        peers = (Row(f"trainer:{n}", "tune_with_trainer", (n,)) for n in plan.tuning_batches)
        return [Row("neint", "tune"), *peers]
    if part == "names":
        return [Row(training, "spell", (training,)) for training in plan.name_trainings]
    return [Row(part, part)]


def run(bundle: Path, out: Path, parts: Sequence[str]) -> bool:
    """Whether every row succeeded."""
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        unpack(bundle, folder)
        plan = Plan.load(folder)
        _check(plan, parts)
        results = [result for part in parts for result in _run_part(part, plan, folder, out)]
    return not any(result.failure for result in results)


def _check(plan: Plan, parts: Sequence[str]) -> None:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    if python != plan.python:
        sys.exit(f"The bundle is for Python {plan.python}. Prepare it with --python {python}.")
    if absent := [part for part in parts if part not in plan.parts]:
        sys.exit(f"The {plan.pair} bundle has no part {absent[0]}, only {', '.join(plan.parts)}.")


def _run_part(part: str, plan: Plan, folder: Path, out: Path) -> list[Result]:
    deadline, results = time.monotonic() + _SECONDS_A_PART, []
    for row in rows_of(part, plan):
        started, figures = time.monotonic(), folder / "figures.json"
        figures.unlink(missing_ok=True)
        with (out / LOG).open("a", encoding="utf-8") as log:
            print(f"\n=== {plan.pair} {part} {row.name}", file=log)
        failure = _run_row(row, folder, figures, out / LOG, deadline)
        seconds = round(time.monotonic() - started, 1)
        found = {} if failure else json.loads(figures.read_bytes())
        results.append(Result(plan.id, part, row.name, seconds, found, failure))
        results[-1].append_to(out)
        print(f"{part} {row.name}, {seconds} s: {failure or found}", file=sys.stderr, flush=True)
    if part == "compare":  # after a failure too, for the systems that did finish
        restored = [path for path in folder.glob(f"{RUN}/steps/restore/*") if not path.suffix]
        pack(out / TRANSLATIONS.format(bundle=plan.id), folder, restored)
    return results


def _run_row(row: Row, folder: Path, figures: Path, log: Path, deadline: float) -> str | None:
    """What went wrong, if anything did."""
    seconds = min(row.most_seconds, deadline - time.monotonic())
    if seconds <= 0:
        return "The part's time was up before it could start."
    paths = os.pathsep.join(map(str, (BENCHMARKS, BENCHMARKS.parent, folder / LIBRARIES)))
    environment = os.environ | {"PYTHONPATH": paths, "NEINT_CACHE": str(folder / CACHE)}
    call = json.dumps([row.function, row.arguments])
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, "-u", "-m", "visit.rows", str(folder), call, str(figures)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment,
            start_new_session=True,
        )
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return f"Stopped after {seconds:.0f} s."
    finally:  # whatever it started must not hold the GPU during the next row
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    ending = log.read_text("utf-8", "replace").splitlines()[-_LINES_OF_A_FAILURE:]
    return "\n".join([f"Status {process.returncode}:", *ending]) if process.returncode else None
