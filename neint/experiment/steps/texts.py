"""Steps that read and tag text. Any step that makes text leaves it in `lines.txt`."""

import json
import random
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from neint.experiment.graph import Content, Output, Work, step
from neint.files.checks import survey
from neint.files.lines import store_lines, stored_lines
from neint.files.name_lists import save_names
from neint.languages import Language, Pair
from neint.names.carrying import carry
from neint.names.tagging import TaggerOf
from neint.ner.choices import wants_gpu
from neint.ner.noise import Noise
from neint.runtime.errors import UserError
from neint.text.sentence import Sentence, Span

LINES = "lines.txt"
NAMES = "names.tsv"
TAGGER = "tagger"


def names_file(output: Output | None) -> Path | None:
    return output / NAMES if output else None


class TaggerName(Content):
    """Its value is the tagger's full name, and its digest the same with keys in place of paths."""


class Text(NamedTuple):
    """The lines that a step made, with the steps that tagged them if any did."""

    output: Output
    length: int
    shards: Sequence[Output] = ()

    def lines(self) -> Iterator[str]:
        return stored_lines(self.output / LINES)

    def sentences(self) -> Iterator[Sentence]:
        if not self.shards:
            return map(Sentence, self.lines())
        found = chain.from_iterable(stored_lines(shard / "spans.jsonl") for shard in self.shards)
        return (
            Sentence(line)
            if spans == "[]"
            else Sentence.tagged(line, map(Span._make, json.loads(spans)))
            for line, spans in zip(self.lines(), found, strict=True)
        )


class Bitext(NamedTuple):
    source: Text
    target: Text

    def lines(self) -> Iterator[tuple[str, str]]:
        return zip(self.source.lines(), self.target.lines(), strict=True)

    def sentences(self) -> Iterator[tuple[Sentence, Sentence]]:
        return zip(self.source.sentences(), self.target.sentences(), strict=True)


@step(only_copies=True)
def read_text(work: Work, *, file: Content, language: str) -> None:
    """Copy a user's file into the run as clean UTF-8, so that the run needs it no more."""
    store_lines(work.folder / LINES, file.value.lines())
    if survey(file.value, stored_lines(work.folder / LINES)).digest != file.digest:
        raise UserError(f"{file.value} changed while it was read. It has to be a file, not a pipe.")


@step(only_copies=True)
def store_tagger(work: Work, *, tagger: Content) -> None:
    """A tagger's folder, or the lines of annotations."""
    if isinstance(tagger.value, Path):
        shutil.copytree(tagger.value, work.folder / TAGGER, dirs_exist_ok=True)
    else:
        store_lines(work.folder / TAGGER, tagger.value)


@step(only_copies=True)
def store_names(work: Work, *, names: Content) -> None:
    save_names(work.folder / NAMES, names.value)


@step()
def gather(
    work: Work, *, texts: Sequence[Text], last: int, shares: Sequence[int], share: int
) -> None:
    """Join texts, deal their `last` lines into shares of the given sizes, and keep one share.

    Share 0 is whatever the others leave. The deal depends on the number of lines alone, so the two
    sides of a corpus are dealt alike.
    """
    drawn = iter(random.Random(0).sample(range(last), sum(shares)))
    owner = {line: to for to, size in enumerate(shares, 1) for line in islice(drawn, size)}
    joined = chain.from_iterable(text.lines() for text in texts)
    lines = enumerate(islice(joined, sum(text.length for text in texts) - last, None))
    store_lines(work.folder / LINES, (line for at, line in lines if owner.get(at, 0) == share))


@step(accelerated=lambda arguments: wants_gpu(arguments["tagger"].value))
def tag(
    work: Work,
    *,
    text: Text,
    start: int,
    stop: int,
    tagger: TaggerName,
    language: Language,
    pipelines: str,
) -> None:
    """`pipelines` is the release of spaCy's pipelines, which only the step's key needs."""
    loaded = TaggerOf(tagger.value, language, device=work.compute.device)
    _save_spans(work, loaded.tag(islice(text.lines(), start, stop)), stop - start)


@step()
def carry_names(work: Work, *, text: Bitext, pair: Pair) -> None:
    _save_spans(work, (carry(*both, pair) for both in text.sentences()), text.target.length)


@step()
def corrupt(work: Work, *, text: Text, noise: Noise) -> None:
    _save_spans(work, noise.corrupt(text.sentences()), text.length)


def _save_spans(work: Work, sentences: Iterable[Sentence], total: int) -> None:
    def lines() -> Iterator[str]:
        for done, sentence in enumerate(sentences, 1):
            work.progress(done, total)
            yield json.dumps([*sentence.entities, *sentence.others], separators=(",", ":"))

    store_lines(work.folder / "spans.jsonl", lines())
