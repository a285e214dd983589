"""Steps that learn about names: links, entity pairs, the lexicon, the name model and the oracle."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from aligner.corpus import Links
from aligner.entities import EntityPair, build_lexicon
from ne_translator import model
from ne_translator.names import Name, lookup_key
from ne_translator.units import Units
from neint.corpus.lines import read_lines, write_lines
from neint.corpus.names import load_names, save_names
from neint.engines.sizes import SizeName
from neint.evaluation.entities import Strictly, names_of
from neint.experiment.alignment import Aligner, link_words, pair_sentences
from neint.experiment.given_links import import_links
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.texts import NAMES, Bitext, Text
from neint.system.filling import load_table
from neint.system.manifest import NameModelManifest
from neint.system.name_model import fit_name_model, name_setup
from neint.text.languages import Pair
from neint.text.words import Words

NAME_MODEL = "name-model"
_PAIRS_FOR_ORACLE = 300_000
"""Training pairs that teach the aligner enough for the test pairs."""

OracleNames = list[dict[str, tuple[str, str]]]
"""For each test line, each source name's translation in the reference, and its type."""


@step(version=1)
def link(work: Work, *, parts: Sequence[Bitext], aligner: Aligner) -> None:
    sources = chain.from_iterable(part.source.lines() for part in parts)
    targets = chain.from_iterable(part.target.lines() for part in parts)
    links = link_words(sources, targets, Words(), aligner, work.compute.threads, work.progress)
    links.save(work.folder / "links.npz")


@step(version=1)
def take_links(work: Work, *, links: Text, text: Bitext, tokenised: Bitext) -> None:
    found = import_links("The links", links.lines(), text.lines(), tokenised.lines(), Words())
    found.save(work.folder / "links.npz")


@step(version=1)
def pair_names(work: Work, *, part: Bitext, links: Output, first: int) -> None:
    """Pair the entities of a part whose links start at index `first`, and make its lexicon."""
    names: list[tuple[str, str, str]] = []

    def lines() -> Iterator[str]:
        all_links = Links.load(links / "links.npz")
        paired = pair_sentences(part.sentences(), all_links, Words(), first=first)
        for done, sentences in enumerate(paired, 1):
            work.progress(done, part.source.length)
            names.extend(sentences.names())
            yield json.dumps(sentences.pairs)

    write_lines(work.folder / "pairs.jsonl", lines())
    save_names(work.folder / NAMES, build_lexicon(names))


def load_entity_pairs(output: Output) -> Iterator[list[EntityPair]]:
    lines = read_lines(output / "pairs.jsonl")
    return (list(map(EntityPair._make, json.loads(line))) for line in lines)


@step(version=1, accelerated=True)
def train_names(
    work: Work,
    *,
    lists: Sequence[Output],
    pair: Pair,
    units: Units,
    size: SizeName,
    training: Mapping[str, Any],
    engine: str,
    seed: int,
) -> None:
    """Train the name model. With too few names there is none, and unknown names are copied."""
    listed = chain.from_iterable(load_names(output / NAMES) for output in lists)
    distinct = dict.fromkeys(Name(name.source, name.target) for name in listed)
    names = [n for n in distinct if model.is_learnable(n) and pair.needs_spelling(n.source)]
    if len({name.source for name in names}) >= model.MIN_NAMES:
        manifest = NameModelManifest(
            pair=pair, setup=name_setup(names, size, training, engine, seed)
        )
        folder = work.folder / NAME_MODEL
        fit_name_model(*model.hold_out(names), folder, manifest, work.compute, units, work.progress)


@step(version=1)
def align_oracle(work: Work, *, train: Bitext, test: Bitext, aligner: Aligner) -> None:
    """Find each test entity's translation by aligning the test pairs. Types need not agree."""
    stride = -(-train.source.length // _PAIRS_FOR_ORACLE)
    sources, targets = (
        chain(tested.lines(), islice(trained.lines(), 0, None, stride))
        for tested, trained in zip(test, train, strict=True)
    )
    links = link_words(sources, targets, Words(), aligner, work.compute.threads, work.progress)
    paired = pair_sentences(test.sentences(), links, Words(), same_type=False)
    found = [{lookup_key(name): (to, type) for name, to, type in one.names()} for one in paired]
    _save_oracle(work, found)


@step(version=1)
def list_oracle(work: Work, *, names: Output, test: Bitext, language: str) -> None:
    """Take translations from the user's list. Of several, take the one that the reference has."""
    table, strictly = load_table(names / NAMES), Strictly(language)
    found: OracleNames = []
    for source, reference in test.sentences():
        found.append({})
        for name, type in names_of(source):
            if variants := [entry.target for entry in table.variants(name, type)]:
                present = strictly(variants, reference.text)
                found[-1][lookup_key(name)] = variants[present.index(max(present))], type
    _save_oracle(work, found)


def _save_oracle(work: Work, found: OracleNames) -> None:
    (work.folder / "oracle.json").write_text(json.dumps(found))
    entries = ((name, *translation) for line in found for name, translation in line.items())
    save_names(work.folder / NAMES, dict.fromkeys(entries))


def load_oracle(output: Output) -> OracleNames:
    return json.loads((output / "oracle.json").read_bytes())
