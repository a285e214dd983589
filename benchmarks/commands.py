"""Seconds for each command and its Python function, on a small input and on large ones.

RUN is a finished comparison with `hybrid`. SOURCE and TARGET are parallel text, and NAMES a name
list, of its pair. A command starts a new process each time. The functions share this one, and each
has been called once before, as in a notebook or a server. CASE limits the rows to those that start
so.

Usage: python benchmarks/commands.py RUN SOURCE TARGET NAMES [CASE...]
"""

import contextlib
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import neint
from neint.files.lines import load_lines, read_lines, write_lines
from neint.files.name_lists import read_names, save_names
from neint.languages import Pair
from neint.translation.manifest import SystemManifest

LINES = {"small": 1, "medium": 2000, "large": 20_000}
SENTENCES_A_LONG_LINE, LONG_LINES = 100, 20
ENTRIES = 1_000_000
OUT = Path("out")
NEINT = sys.executable, str(Path(__file__).resolve().parents[1] / "cli.py")


class Case(NamedTuple):
    name: str
    command: str
    function: Callable[[], object]


def write_inputs(pair: Pair, source: Path, target: Path, names: Path) -> None:
    for suffix, file in (("src", source), ("tgt", target)):
        lines = list(islice(read_lines(file), LINES["large"]))
        for size, count in LINES.items():
            write_lines(f"{size}.{suffix}", lines[:count])
        starts = range(0, LONG_LINES * SENTENCES_A_LONG_LINE, SENTENCES_A_LONG_LINE)
        joined = (" ".join(lines[start : start + SENTENCES_A_LONG_LINE]) for start in starts)
        write_lines(f"long.{suffix}", joined)
    draw = random.Random(0)
    for size in (*LINES, "long"):
        lines = load_lines(f"{size}.tgt")
        found = neint.annotate(lines, lang=pair.target.tag)
        write_lines(f"{size}.gold", (one.jsonl() for one in found))
        spoilt = (" ".join(w for w in line.split(" ") if draw.random() < 0.8) for line in lines)
        write_lines(f"{size}.hyp", spoilt)
    listed = read_names(names, pair)
    for size in ("small", "medium"):
        save_names(f"{size}.tsv", some := draw.sample(listed, LINES[size]))
        write_lines(f"{size}.names", (name.source for name in some))
    twos = (draw.sample(listed, 2) for _ in range(ENTRIES))
    save_names("1M.tsv", ((f"{a[0]} {b[0]}", f"{a[1]} {b[1]}", a.type) for a, b in twos))


def text_cases(pair: Pair, size: str) -> Iterator[Case]:
    src, tgt, hyp, gold = (f"{size}.{suffix}" for suffix in ("src", "tgt", "hyp", "gold"))
    yield Case(
        f"annotate, {size}",
        f"annotate {src} --lang {pair.source}",
        lambda: neint.annotate(load_lines(src), lang=pair.source.tag),
    )
    yield Case(
        f"stats, {size}",
        f"stats {tgt} --lang {pair.target}",
        partial(neint.corpus_statistics, [tgt], lang=pair.target.tag),
    )
    yield Case(
        f"ner-eval, {size}",
        f"ner-eval {gold} --lang {pair.target}",
        partial(neint.evaluate_taggers, [gold], lang=pair.target.tag),
    )
    yield Case(
        f"align, {size}",
        f"align {src} {tgt} --pair {pair}",
        lambda: list(neint.align(src, tgt, pair=str(pair)).links.pharaoh()),
    )
    yield Case(
        f"evaluate, {size}",
        f"evaluate {hyp} --reference {tgt} --source {src} --pair {pair}",
        partial(neint.evaluate, hyp, reference=tgt, source=src, pair=str(pair)),
    )


def model_cases(pair: Pair) -> Iterator[Case]:
    def translate(size: str, dictionary: str | None = None) -> object:
        translator = neint.Translator.load("run/models/hybrid", dictionary=dictionary)
        return translator.translate(load_lines(f"{size}.src"))

    for size in ("small", "medium", "long"):
        command = f"translate run/models/hybrid {size}.src"
        yield Case(f"translate, {size}", command, partial(translate, size))
    yield Case(
        "translate, small, 1M dictionary",
        "translate run/models/hybrid small.src --dictionary 1M.tsv",
        partial(translate, "small", "1M.tsv"),
    )
    yield Case(
        "evaluate, small, 1M names",
        f"evaluate small.hyp --reference small.tgt --pair {pair} --names 1M.tsv",
        partial(neint.evaluate, "small.hyp", reference="small.tgt", pair=str(pair), names="1M.tsv"),
    )
    yield Case(
        "export",
        f"export run/models/baseline --out {OUT}",
        partial(neint.export, "run/models/baseline", out=OUT),
    )


def name_cases(pair: Pair) -> Iterator[Case]:
    for names in ("medium", "1M"):
        yield Case(
            f"ne-translator train, {names}, 50 updates",
            f"ne-translator train {names}.tsv --pair {pair} --updates 50 --out {OUT}",
            partial(neint.train_name_model, f"{names}.tsv", pair=str(pair), updates=50, out=OUT),
        )
    if (model := Path("run/models/hybrid/name-model")).exists():
        for size in ("small", "medium"):
            yield Case(
                f"ne-translator translate, {size}",
                f"ne-translator translate {model} {size}.names",
                partial(neint.translate_names, model, load_lines(f"{size}.names")),
            )
            yield Case(
                f"ne-translator evaluate, {size}",
                f"ne-translator evaluate {model} {size}.tsv",
                partial(neint.evaluate_name_model, model, f"{size}.tsv"),
            )


def run_cases() -> Iterator[Case]:
    def review() -> object:
        with neint.review("run") as server:
            return server.review.scores()

    yield Case("resume", "resume run", partial(neint.resume, "run"))
    yield Case("bounds", "bounds run", partial(neint.bounds, "run"))
    yield Case("review", "review run --results", review)
    yield Case("engines", "engines", neint.list_engines)


def seconds(work: Callable[[], object]) -> float:
    shutil.rmtree(OUT, ignore_errors=True)
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def call(command: str) -> None:
    subprocess.run([*NEINT, *command.split()], check=True, capture_output=True)


def main(run: str, source: str, target: str, names: str, *wanted: str) -> None:
    pair = SystemManifest.load(Path(run, "models", "hybrid")).pair
    folder, *files = (Path(path).resolve() for path in (run, source, target, names))
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(folder, "run")
        write_inputs(pair, *files)
        sizes = "small", "large", "long"
        cases = [case for size in sizes for case in text_cases(pair, size)]
        cases += [*model_cases(pair), *name_cases(pair), *run_cases()]
        print(f"{'--help':<44}{seconds(partial(call, '--help')):6.2f}")
        warm = set()
        for name, command, function in cases:
            if name.startswith(wanted or ""):
                if (kind := name.partition(",")[0]) not in warm:
                    warm.add(kind)
                    seconds(function)
                times = seconds(partial(call, command)), seconds(function)
                print(f"{name:<44}{times[0]:6.2f}{times[1]:8.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
