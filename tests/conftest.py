import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import neint
from neint.cli import main
from neint.experiment.demo import write_demo
from neint.files.lines import read_lines
from neint.languages import Pair
from neint.text.subwords import LearnedSubwords

# The demo's code path, at a size that trains in seconds.
TOY = {
    "size": "tiny",
    "updates": 300,
    "subwords": 1400,
    "beam": 2,
    "threads": 1,
    "training": {"width": 64, "feed_forward": 128, "heads": 2, "batch_tokens": 512},
    "name_model": {
        "training": {
            "width": 64,
            "feed_forward": 128,
            "heads": 2,
            "batch_tokens": 512,
            "updates": 150,
        }
    },
}


def pytest_addoption(parser):
    parser.addoption("--device", choices=["cpu", "cuda"], help="What test_gpu.py runs on.")


@pytest.fixture(scope="session")
def data():
    """Real corpora, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no real data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    write_demo(folder, Pair.parse("zh-en"), pairs=2500, test_lines=60)
    return folder


@pytest.fixture(scope="session")
def subwords(corpus):
    return LearnedSubwords.learn(
        [*read_lines(corpus / "train.zh"), *read_lines(corpus / "train.en")], 1400
    )


@pytest.fixture(scope="session")
def toy_settings(corpus):
    files = {
        part: (corpus / f"{part}.zh", corpus / f"{part}.en") for part in ("train", "dev", "test")
    }
    return TOY | files | {"names": corpus / "names.tsv"}


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory, toy_settings):
    """A whole comparison. Tests only read it; to change one, take `run`."""
    return neint.compare(out=tmp_path_factory.mktemp("finished") / "run", **toy_settings)


@pytest.fixture
def run(finished_run, tmp_path):
    return shutil.copytree(finished_run.folder, tmp_path / "run")


@pytest.fixture
def cli():
    def invoke(*arguments, input=None, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium."""
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []
