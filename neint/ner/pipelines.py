"""Fetches spaCy's pipelines into the user's cache. conda-forge has most, and spaCy the rest."""

import asyncio
import subprocess
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from neint.runtime.cache import cache_folder, make_once
from neint.runtime.errors import UserError
from neint.runtime.progress import say

RELEASE = "3.8.0"
_NOT_ON_CONDA_FORGE = {"ru_core_news_md", "uk_core_news_md"}
"""Of the default pipelines. spaCy's own download is out of reach behind many a proxy."""


def is_at_hand(name: str) -> bool:
    """Whether a default pipeline is here, or can be counted on to be fetched."""
    return name not in _NOT_ON_CONDA_FORGE or _installed(name) is not None or _cached(name).exists()


def _installed(name: str) -> Path | None:
    spec = find_spec(name)
    folder = Path(spec.origin).with_name(f"{name}-{RELEASE}") if spec and spec.origin else None
    return folder if folder and folder.exists() else None


def _cached(name: str) -> Path:
    return cache_folder() / "taggers" / f"{name}-{RELEASE}"


def find_pipeline(name: str) -> Path:
    """The folder of a pipeline: installed as a package, or in the cache, fetched if need be."""
    if installed := _installed(name):
        return installed
    folder = _cached(name)
    make_once(folder, partial(_fetch, name, folder))
    if not (folder / "config.cfg").exists():
        raise UserError(
            f"{folder} is no spaCy pipeline: it lacks config.cfg. {_by_hand(name, folder)}"
        )
    return folder


def _by_hand(name: str, folder: Path) -> str:
    return (
        f"On a machine with a network, run `python -m spacy download {folder.name} --direct "
        f"--no-deps --target DIR`, and copy the folder DIR/{name}/{folder.name} to {folder}."
    )


def _fetch(name: str, folder: Path, scratch: Path) -> Path:
    say(f"Fetching the tagger {name} into {folder.parent}")
    by_hand = _by_hand(name, folder)
    try:
        found = _run_aside(_download(name, scratch))
    except Exception as error:  # rattler's errors have no common base
        reason = str(error).partition("\n")[0]
        raise UserError(f"Could not fetch the tagger {name} ({reason}). {by_hand}") from error
    if not found and not _download_from_spacy(name, scratch / "site-packages"):
        raise UserError(
            f"conda-forge lacks {name}, and spaCy's own download of it failed. If spaCy has no "
            f"such pipeline, try --ner xx_ent_wiki_sm, which serves many languages. {by_hand}"
        )
    return scratch / "site-packages" / name / folder.name


def _run_aside(download: Coroutine[None, None, bool]) -> bool:
    """On a thread of its own, since a notebook's has an event loop already. Ctrl-C cancels it."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(download)
    with closing(loop), ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)


def _download_from_spacy(name: str, destination: Path) -> bool:
    command = [sys.executable, "-m", "spacy", "download", f"{name}-{RELEASE}", "--direct"]
    for_pip = ["--no-deps", "--retries", "1", "--target", str(destination)]
    return subprocess.run([*command, *for_pip], capture_output=True).returncode == 0


async def _download(name: str, destination: Path) -> bool:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=destination / "index")
    specs = [f"spacy-model-{name} =={RELEASE}"]
    found = await gateway.query(["conda-forge"], ["noarch"], specs, recursive=False)
    records = [record for source in found for record in source]
    if records:
        newest = max(records, key=lambda record: record.build_number)
        await download_and_extract(Client(), newest.url, destination, newest.sha256)
    return bool(records)
