import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from neint.cli import main
from neint.methods import METHODS

ROOT = Path(__file__).parents[1]


def offered(line):
    *words, typed = line.split(" ")
    items = ShellComplete(main, {}, "neint", "").get_completions(words, typed)
    return [item.value if item.type == "plain" else f"<{item.type}>" for item in items]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("comp", ["compare"]),
        ("compare --meth", ["--methods"]),
        ("compare --methods ", list(METHODS)),
        ("compare --methods factors,in", ["factors,inline"]),
        ("compare --config yan-", ["yan-names", "yan-zh-en"]),
        ("compare --config ./my", ["<file>"]),
        ("compare --train ", ["<file>"]),
        ("compare --train a.en a.", ["<file>"]),
        ("compare --train a.en a.de --size s", ["small"]),
        ("compare --set training.dr", ["training.dropout"]),
        ("compare --ne-engine open", ["opennmt"]),
        ("resume run --until sub", ["subwords"]),
        ("engines install sockeye-", ["sockeye-mxnet"]),
        ("annotate --ner ji", ["jieba"]),
        ("translate ", ["<dir>"]),
    ],
)
def test_what_tab_offers(line, expected):
    assert offered(line) == expected


def test_bash_completes_after_the_manuals_line():
    (line,) = (
        line
        for line in (ROOT / "docs/tutorial.md").read_text("utf-8").splitlines()
        if "bash_source" in line
    )
    press_tab = "COMP_WORDS=(neint compare --methods tagr) COMP_CWORD=3; _neint_completion neint"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = f'{line}\n{press_tab}\necho "${{COMPREPLY[@]}}"'
    done = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True
    )
    assert done.stdout.split() == [b"tagreplace"]


def test_help_imports_no_library_but_click():
    script = (
        "import sys\n"
        "before = set(sys.modules)\n"
        "from neint.cli import main\n"
        "main(['compare', '--help'], standalone_mode=False)\n"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - before}\n"
        "print(*sorted(loaded - sys.stdlib_module_names), file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert done.stderr.split() == ["click", "neint"]
