"""Steps that learn about names: links, entity pairs, the lexicon, the name model and the oracle."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from aligner.corpus import Links
from aligner.entities import EntityPair
from ne_translator.names import lookup_key
from ne_translator.spelling import MIN_NAMES, hold_out, is_learnable
from neint.evaluation.entities import Strictly, composed, names_of
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.texts import NAMES, Bitext, Text
from neint.files.lines import store_lines, stored_lines
from neint.files.name_lists import load_names, load_table, save_names
from neint.languages import Language, Pair
from neint.names.given_links import import_links
from neint.names.knowledge import MEMORY
from neint.names.learning import learn_memory, memory_of_list
from neint.names.pairing import (
    Aligner,
    Counterpart,
    PairedSentences,
    Pairing,
    Units,
    counterparts,
    gather_lexicon,
    link_words,
    pair_sentences,
)
from neint.text.sentence import Sentence
from neint.text.words import Words
from neint.translation.name_recipes import Joint, NameRecipe, fit_name_model

NAME_MODEL = "name-model"
GUESSES = "guesses.tsv"
_LINKS, _PAIRS = "links.npz", "pairs.jsonl"
_COUNTERPARTS, _ORACLE = "counterparts.json", "oracle.json"
_PAIRS_FOR_ORACLE = 300_000
"""Training pairs that teach the aligner enough for the test pairs."""

OracleNames = list[dict[str, tuple[str, str]]]
"""For each test line, each source name's translation in the reference, and its type."""


@step()
def link(work: Work, *, parts: Sequence[Bitext], pairing: Pairing, aligner: Aligner) -> None:
    sides = (
        chain.from_iterable(text.sentences() for text in side) for side in zip(*parts, strict=True)
    )
    links = link_words(sides, Units(pairing=pairing), aligner, work.compute.threads, work.progress)
    links.save(work.folder / _LINKS)


@step()
def take_links(work: Work, *, links: Text, text: Bitext, tokenised: Bitext) -> None:
    found = import_links("The links", links.lines(), text.lines(), tokenised.lines(), Words())
    found.save(work.folder / _LINKS)


@step()
def pair_names(
    work: Work, *, part: Bitext, links: Output, first: int, pairing: Pairing, pair: Pair
) -> None:
    """Pair the entities of a part whose links start at index `first`."""
    all_links = Links.load(links / _LINKS)

    def paired() -> Iterator[PairedSentences]:
        found = pair_sentences(part.sentences(), all_links, Units(pairing=pairing), first=first)
        for done, sentences in enumerate(found, 1):
            work.progress(done, part.source.length)
            yield sentences

    kept: Iterable[list[EntityPair]] = (sentences.pairs for sentences in paired())
    if pairing == "joined":  # Yan et al. replace only the lexicon's pairs
        known = {entry[:3] for entry in gather_lexicon(paired(), pairing, pair).entries}
        kept = (
            [p for p, name in zip(one.pairs, one.names(), strict=True) if name[:3] in known]
            for one in paired()
        )
    store_lines(work.folder / _PAIRS, map(json.dumps, kept))


@step()
def make_lexicon(work: Work, *, part: Bitext, pairs: Output, pairing: Pairing, pair: Pair) -> None:
    paired = zip(part.sentences(), load_entity_pairs(pairs), strict=True)
    sentences = (PairedSentences(*both, found) for both, found in paired)
    lexicon = gather_lexicon(sentences, pairing, pair)
    save_names(work.folder / NAMES, lexicon.entries)
    save_names(work.folder / GUESSES, lexicon.guesses)


@step()
def make_memory(
    work: Work, *, part: Bitext, links: Output, names: Output | None, pair: Pair
) -> None:
    listed = load_names(names / NAMES) if names else []
    memory = learn_memory(part.sentences, Links.load(links / _LINKS), listed, pair)
    memory.save(work.folder / MEMORY)


@step()
def make_list_memory(work: Work, *, names: Output, pair: Pair) -> None:
    memory_of_list(load_names(names / NAMES), pair).save(work.folder / MEMORY)


def memory_file(output: Output | None) -> Path | None:
    return output / MEMORY if output else None


def load_entity_pairs(output: Output) -> Iterator[list[EntityPair]]:
    lines = stored_lines(output / _PAIRS)
    return (list(map(EntityPair._make, json.loads(line))) for line in lines)


def has_a_network(arguments: Mapping[str, Any]) -> bool:
    return arguments["recipe"] != Joint(network_for=None)


@step(accelerated=has_a_network)
def train_names(
    work: Work, *, lists: Sequence[Output], pair: Pair, recipe: NameRecipe, seed: int
) -> None:
    """Train the name model. With too few names there is none, and unknown names are copied."""
    listed = chain.from_iterable(load_names(output / NAMES) for output in lists)
    distinct = {name[:2]: name for name in listed}.values()
    names = [name for name in distinct if is_learnable(name) and pair.needs_spelling(name.source)]
    if len({name.source for name in names}) >= MIN_NAMES:
        fit_name_model(
            *hold_out(names),
            work.folder / NAME_MODEL,
            recipe,
            pair=pair,
            seed=seed,
            compute=work.compute,
            progress=work.progress,
        )


@step()
def align_test(work: Work, *, train: Bitext | None, test: Bitext, aligner: Aligner) -> None:
    """Tie the test set's source entities and reference entities together. Types need not agree."""
    sides: list[Iterable[Sentence]] = [text.sentences() for text in test]
    if train:
        stride = -(-train.source.length // _PAIRS_FOR_ORACLE)
        more = (islice(text.sentences(), 0, None, stride) for text in train)
        sides = list(map(chain, sides, more))
    links = link_words(sides, Units(), aligner, work.compute.threads, work.progress)
    paired = list(pair_sentences(test.sentences(), links, Units(), same_type=False))
    _save_oracle(
        work, [{lookup_key(n.source): (n.target, n.type) for n in one.names()} for one in paired]
    )
    found = [counterparts(one, links[line]) for line, one in enumerate(paired)]
    (work.folder / _COUNTERPARTS).write_text(json.dumps(found))


def load_counterparts(output: Output) -> list[dict[str, Counterpart]]:
    lines = json.loads((output / _COUNTERPARTS).read_bytes())
    return [{name: Counterpart(*found) for name, found in line.items()} for line in lines]


@step()
def list_oracle(work: Work, *, names: Output, test: Bitext, language: Language) -> None:
    """Take translations from the user's list. Of several, take the one that the reference has."""
    table = load_table(names / NAMES)
    strictly = Strictly((entry.target for _, entry in table.entries()), language)
    found: OracleNames = []
    for source, reference in test.sentences():
        found.append({})
        for name, type in names_of(source):
            if variants := [entry.target for entry in table.variants(name, type)]:
                places = strictly([[variant] for variant in variants], composed(reference.text))
                present = (one for one, place in zip(variants, places, strict=True) if place)
                found[-1][lookup_key(name)] = next(present, variants[0]), type
    _save_oracle(work, found)


def _save_oracle(work: Work, found: OracleNames) -> None:
    (work.folder / _ORACLE).write_text(json.dumps(found))
    entries = ((name, *translation) for line in found for name, translation in line.items())
    save_names(work.folder / NAMES, dict.fromkeys(entries))


def load_oracle(output: Output) -> OracleNames:
    return json.loads((output / _ORACLE).read_bytes())
