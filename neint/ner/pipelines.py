"""Fetches spaCy's pipelines into the user's cache. conda-forge has most, and spaCy the rest."""

import asyncio
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from neint.cache import cache_folder
from neint.errors import UserError
from neint.progress import say

RELEASE = "3.8.0"


def find_pipeline(name: str) -> Path:
    """The folder of a pipeline: installed as a package, or in the cache, fetched if need be."""
    release = f"{name}-{RELEASE}"
    if (spec := find_spec(name)) and spec.origin:
        installed = Path(spec.origin).with_name(release)
        if installed.exists():
            return installed
    folder = cache_folder() / "taggers" / release
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{release}.lock")):
            if not folder.exists():
                _fetch(name, folder)
    return folder


def _fetch(name: str, folder: Path) -> None:
    say(f"Fetching the tagger {name} into {folder.parent}")
    by_hand = (
        f"Get spaCy's {name} {RELEASE} on another machine, and either pip install its wheel here "
        f"or copy the folder that holds its config.cfg to {folder}."
    )
    with TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
        try:  # on a thread of its own, since a notebook's has an event loop already
            found = thread.submit(asyncio.run, _download(name, Path(scratch))).result()
        except Exception as error:  # rattler's errors have no common base
            reason = str(error).partition("\n")[0]
            raise UserError(f"Could not fetch the tagger {name} ({reason}). {by_hand}") from error
        if not found and not _download_from_spacy(name, Path(scratch, "site-packages")):
            raise UserError(
                f"conda-forge lacks {name}, and spaCy's own download of it failed. If spaCy has no "
                f"such pipeline, try --ner xx_ent_wiki_sm, which serves many languages. {by_hand}"
            )
        shutil.move(Path(scratch, "site-packages", name, folder.name), folder)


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
