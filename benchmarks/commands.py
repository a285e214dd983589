"""Seconds for each command and its Python function, on a small input and on large ones.

  text PAIR SOURCE REFERENCE OUTPUT LINES [CASE...]   the commands that need no model
  run RUN SOURCE NAMES [CASE...]                      those for a finished comparison with `hybrid`

The text is one line, LINES lines, and a few long ones. Its dictionary is mined from the source and
the reference, and `translate` gets a translator that only copies. A command starts a new process
each time. The functions share this one, and each has been called once before, as in a notebook or
a server. CASE limits the rows to those that start so.

Usage: python benchmarks/commands.py text|run ...
"""

import contextlib
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import neint
from neint.files.lines import load_lines, read_lines, write_lines
from neint.files.name_lists import read_names, save_names
from neint.languages import Pair
from neint.translation.manifest import SystemManifest

SENTENCES_A_LONG_LINE, LONG_LINES = 50, 10
MANY = 1000
"""Lines or names, for a run's models."""
ENTRIES = 1_000_000
FOUND_SOMETHING = 1
"""The exit status of `check`."""
SIZES = "one", "many", "long"
DICTIONARY, OUT = "mined.tsv", Path("out")
NEINT = sys.executable, str(Path(__file__).resolve().parents[1] / "cli.py")


class Case(NamedTuple):
    name: str
    command: str
    function: Callable[[], object]


def write_sizes(file: Path, suffix: str, count: int) -> None:
    """A file that is too short is repeated."""
    lines = list(islice(cycle(read_lines(file)), max(count, LONG_LINES * SENTENCES_A_LONG_LINE)))
    starts = range(0, LONG_LINES * SENTENCES_A_LONG_LINE, SENTENCES_A_LONG_LINE)
    write_lines(f"one.{suffix}", lines[:1])
    write_lines(f"many.{suffix}", lines[:count])
    write_lines(
        f"long.{suffix}", (" ".join(lines[at : at + SENTENCES_A_LONG_LINE]) for at in starts)
    )


def text_cases(pair: Pair, size: str) -> Iterator[Case]:
    src, ref, hyp, gold = (f"{size}.{suffix}" for suffix in ("src", "ref", "hyp", "gold"))
    language, both = pair.source.tag, pair.tag

    def annotate() -> list[Any]:
        return neint.annotate(load_lines(src), lang=language)

    def translate() -> object:
        translator = neint.Translator("cmd:cat", pair=both, dictionary=DICTIONARY)
        return translator.translate(load_lines(src))

    yield Case(f"annotate, {size}", f"annotate {src} --lang {language} -o {gold}", annotate)
    yield Case(
        f"ner-eval, {size}",
        f"ner-eval {gold} --lang {language}",
        partial(neint.evaluate_taggers, [gold], lang=language),
    )
    yield Case(
        f"stats, {size}",
        f"stats {src} --lang {language}",
        partial(neint.corpus_statistics, [src], lang=language),
    )
    yield Case(
        f"align, {size}",
        f"align {src} {ref} --pair {both}",
        lambda: list(neint.align(src, ref, pair=both).links.pharaoh()),
    )
    yield Case(
        f"translate, {size}",
        f"translate cmd:cat {src} --pair {both} --dictionary {DICTIONARY}",
        translate,
    )
    yield Case(
        f"check, {size}",
        f"check {src} {hyp} --pair {both}",
        partial(neint.check, src, hyp, pair=both),
    )
    yield Case(
        f"fix, {size}",
        f"fix {src} {hyp} --pair {both} --dictionary {DICTIONARY}",
        partial(neint.fix, src, hyp, pair=both, dictionary=DICTIONARY),
    )
    yield Case(
        f"evaluate, {size}",
        f"evaluate {hyp} --reference {ref} --source {src} --pair {both}",
        partial(neint.evaluate, hyp, reference=ref, source=src, pair=both),
    )


def write_names(pair: Pair, names: Path) -> None:
    listed, draw = read_names(names, pair), random.Random(0)
    for size, count in (("one", 1), ("many", MANY)):
        save_names(f"{size}.tsv", some := draw.sample(listed, count))
        write_lines(f"{size}.names", (name.source for name in some))
    twos = (draw.sample(listed, 2) for _ in range(ENTRIES))
    save_names("1M.tsv", ((f"{a[0]} {b[0]}", f"{a[1]} {b[1]}", a.type) for a, b in twos))


def model_cases() -> Iterator[Case]:
    def translate(size: str, dictionary: str | None = None) -> object:
        translator = neint.Translator.load("run/models/hybrid", dictionary=dictionary)
        return translator.translate(load_lines(f"{size}.src"))

    for size in SIZES:
        command = f"translate run/models/hybrid {size}.src"
        yield Case(f"translate, {size}", command, partial(translate, size))
    yield Case(
        "translate with a million names, one",
        "translate run/models/hybrid one.src --dictionary 1M.tsv",
        partial(translate, "one", "1M.tsv"),
    )
    yield Case(
        "export",
        f"export run/models/baseline --out {OUT}",
        partial(neint.export, "run/models/baseline", out=OUT),
    )


def name_cases(pair: Pair) -> Iterator[Case]:
    yield Case(
        "ne-translator train, many",
        f"ne-translator train many.tsv --pair {pair} --kind quick --out {OUT}",
        partial(neint.train_name_model, "many.tsv", pair=pair.tag, kind="quick", out=OUT),
    )
    if (model := Path("run/models/hybrid/name-model")).exists():
        for size in ("one", "many"):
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
    done = subprocess.run([*NEINT, *command.split()], capture_output=True, text=True)
    if done.returncode and not (command.startswith("check") and done.returncode == FOUND_SOMETHING):
        sys.exit(f"{command}: {done.stderr}")


def report(cases: Iterable[Case], wanted: tuple[str, ...]) -> None:
    print(f"{'--help':<40}{seconds(partial(call, '--help')):7.2f}")
    warm = set()
    for name, command, function in cases:
        if name.startswith(wanted or ""):
            if (kind := name.partition(",")[0]) not in warm:
                warm.add(kind)
                seconds(function)
            times = seconds(partial(call, command)), seconds(function)
            print(f"{name:<40}{times[0]:7.2f}{times[1]:8.2f}", flush=True)


def on_text(pair: str, source: str, reference: str, output: str, lines: str, *wanted: str) -> None:
    files = [Path(path).resolve() for path in (source, reference, output)]
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for file, suffix in zip(files, ("src", "ref", "hyp"), strict=True):
            write_sizes(file, suffix, int(lines))
        call(f"align many.src many.ref --pair {pair} --lexicon {DICTIONARY}")
        report((case for size in SIZES for case in text_cases(Pair.parse(pair), size)), wanted)


def on_run(run: str, source: str, names: str, *wanted: str) -> None:
    folder, text, listed = (Path(path).resolve() for path in (run, source, names))
    pair = SystemManifest.load(folder / "models" / "hybrid").pair
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(folder, "run")
        write_sizes(text, "src", MANY)
        write_names(pair, listed)
        report([*model_cases(), *name_cases(pair), *run_cases()], wanted)


if __name__ == "__main__":
    commands: dict[str, Callable[..., None]] = {"text": on_text, "run": on_run}
    commands[sys.argv[1]](*sys.argv[2:])
