"""Finds the commands in the README and docs/, and runs them on toy data, page by page."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest

from neint.cli import main
from neint.files.lines import read_lines, write_lines
from neint.files.name_lists import load_names, save_names

ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs/tutorial.md"
START = ROOT / "docs/start.md"
PAGES = [TUTORIAL, ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {TUTORIAL})]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
HARMLESS = ("cat", "cp", "echo", "head", "printf")
NEEDS_THE_WORLD = re.compile(
    r"engines install|dask|(hf|openai|deepl|libre|cmd|mtdata):|cuda|fast_align|--init"
    r"|--config(?!.*--dev)"
)
"""A download, a server, a GPU, another program or a config's own data. These are only parsed."""
TOY_TRAINING = ["--updates", "5", "--set", "training.width=48", "--set", "beam=1"]


def parse(words, command=main, parent=None):
    """Has the real command line parse the words, down to the last subcommand."""
    if isinstance(command, click.Group) and words and words[0] in command.commands:
        return parse(words[1:], command.commands[words[0]], click.Context(command, parent))
    context = command.make_context(command.name, list(words), parent)
    assert not (words and isinstance(command, click.Group)), f"No such command: {words[0]}"
    return context


class Reader:
    """Follows a page in the current folder, and makes up the files that a user would bring."""

    def __init__(self, corpus, cli, trains):
        self._corpus, self._cli, self._trains = corpus, cli, trains
        self.printed = None  # by the last command, if it ran as the page has it
        self._name_lists = set()  # made anew for each command, which may be for another pair

    def follow(self, line):
        subprocess.run(["bash", "-n", "-c", line], check=True)
        self.printed = None
        words, piped = shlex.split(line, comments=True), None
        if "|" in words and words[0] in HARMLESS:
            piped = subprocess.check_output(line.partition(" | ")[0], shell=True)
            words = words[words.index("|") + 1 :]
        program, *words = [word for word in words if not re.match(r"[A-Z_]+=", word)] or [""]
        if program == "neint" and "_NEINT_COMPLETE" not in line:
            self._neint(words[: words.index(">")] if ">" in words else words, piped)
        elif program == "make":
            subprocess.run(["make", "--dry-run", *words], cwd=ROOT, check=True, capture_output=True)
        elif program in HARMLESS:
            self.printed = subprocess.check_output(["bash", "-c", line], text=True)

    def _neint(self, words, piped):
        given, line = parse(words).params, " ".join(words)
        folder = given.get("run") or given.get("model") or given.get("translator")
        if words[0] == "review":  # of a run, or of output files
            folder = None if given["source"] else folder[0]
        if NEEDS_THE_WORLD.search(line) or (folder and not Path(folder).exists()):
            assert not self._trains, f"The tutorial has to run: {line}"
            return
        for word in words:
            self._make_up(Path(word), line)
        has_faults = words[0] == "check" and "old.de" in words
        shortcut = self._shortcut(words[0], given)
        result = self._cli(*words, *shortcut, input=piped, status=int(has_faults))
        self.printed = None if shortcut or folder else result.output

    def _shortcut(self, command, given):
        """The tutorial's first comparison trains. Any other stops when it has read its files."""
        if command == "compare" and self._trains and not Path("runs/en-de").exists():
            return TOY_TRAINING + (["--until", "read"] if given["dry_run"] else [])
        return {
            "compare": ["--until", "read", "--out", given.get("out") or "scratch"],
            "resume": [] if self._trains else ["--until", "read"],
            "review": ["--results"],
            "ne-translator": ["--minutes", "0.01"] if "minutes" in given else [],
        }.get(command, [])

    def _make_up(self, path, line):
        """The demo's English stands in for German too."""
        suffix = Path(path.name.removesuffix(".xz").removesuffix(".gz")).suffix
        if path.exists() and path not in self._name_lists:
            return
        if suffix in (".csv", ".tsv"):
            self._name_lists.add(path)
            names = load_names(self._corpus / "names.tsv")[: 2 if path.stem == "test" else None]
            is_german = re.search(r"[.-]de\b", line)
            save_names(path, [(name.target, *name[1:]) if is_german else name for name in names])
        elif suffix in (".zh", ".en", ".de"):
            lines = [*read_lines(self._corpus / f"train{suffix.replace('de', 'en')}")]
            write_lines(path, lines[:100] if path.name.startswith("train") else lines[-10:])


@pytest.fixture(scope="module")
def runs(tmp_path_factory, finished_run):
    """All pages share `runs/`: the demo's, and the one that the tutorial leaves."""
    folder = tmp_path_factory.mktemp("runs")
    shutil.copytree(finished_run.folder, folder / "demo")
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_work(page, runs, corpus, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs").symlink_to(runs)
    reader = Reader(corpus, cli, trains=page == TUTORIAL)
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(code, {"__name__": "page"})
        if page == START and language == "text" and reader.printed:
            assert set(code.replace("─", "").split()) <= set(reader.printed.split())
        for line in code.replace("\\\n", " ").splitlines():
            if language in ("sh", "bash") or line.startswith("neint "):
                reader.follow(line)
    if page == TUTORIAL:
        assert len([*read_lines("trace.jsonl")]) == len([*read_lines("input.en")])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_flags_in_a_pages_prose_exist(page):
    for quoted in re.findall(r"`neint ([^`]+)`", BLOCK.sub("", page.read_text("utf-8"))):
        command, words = main, quoted.split()
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        flags = {flag for one in command.get_params(click.Context(command)) for flag in one.opts}
        assert {word for word in words if word.startswith("-")} <= flags, quoted


@pytest.mark.parametrize(
    "line", ["comprae", "compare --method inline", "engines remove x", "resume"]
)
def test_a_wrong_command_would_be_noticed(line):
    with pytest.raises((click.UsageError, AssertionError)):
        parse(line.split())
