"""Steps that turn the training text into ids."""

import json
from collections.abc import Iterator
from itertools import chain, compress, islice, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ne_translator.engine import Pairs, Sequences, Task
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.learning import load_entity_pairs, memory_file
from neint.experiment.steps.texts import Bitext
from neint.languages import Pair
from neint.methods.base import TrainingPair
from neint.names.knowledge import Knowledge, NameFiles
from neint.runtime.errors import UserError
from neint.text.subwords import LearnedSubwords
from neint.text.vocabulary import Vocabulary, load_subwords
from neint.translation.manifest import MethodChoice

_PAIRS_FOR_SUBWORDS = 1_000_000
_PAIRS_AT_ONCE = 500
_TIMES_TO_LEARN_A_TOKEN = 20


class Selection(NamedTuple):
    """How many pairs were kept and dropped, and the longest source kept, in pieces."""

    kept: int
    blank: int
    too_long: int
    longest_source: int


class Part(NamedTuple):
    """The training or the dev set, as a method gets it."""

    text: Bitext
    selection: Output
    entity_pairs: Output | None

    def pairs(self) -> Iterator[TrainingPair]:
        paired = load_entity_pairs(self.entity_pairs) if self.entity_pairs else repeat(())
        pairs = (TrainingPair(*both, found) for both, found in zip(self.text.sentences(), paired))  # noqa: B905
        return compress(pairs, np.load(self.selection / "kept.npy"))


@step()
def learn_subwords(work: Work, *, train: Bitext, size: int) -> None:
    stride = -(-train.source.length // _PAIRS_FOR_SUBWORDS)
    lines = chain.from_iterable(islice(train.lines(), 0, None, stride))
    LearnedSubwords.learn(lines, size).save(work.folder)


@step()
def select(work: Work, *, text: Bitext, subwords: Output, max_pieces: int) -> None:
    """Decide, once for all systems, which pairs are left out as blank or too long."""
    of_sources = load_subwords(subwords.path)
    of_targets = of_sources.target
    kept = np.zeros(text.source.length, np.bool_)
    blank = longest = 0
    for index, (source, target) in enumerate(text.lines()):
        work.progress(index, len(kept))
        if not source.strip() or not target.strip():
            blank += 1
            continue
        length = len(of_sources.encode(source))
        if max(length, len(of_targets.encode(target))) <= max_pieces:
            kept[index] = True
            longest = max(longest, length)
    selection = Selection(int(kept.sum()), blank, len(kept) - blank - int(kept.sum()), longest)
    if not selection.kept:
        raise UserError(
            f"No pair of the training or dev set is usable: {blank:,} have a blank side, and "
            f"{selection.too_long:,} are longer than max_pieces ({max_pieces})."
        )
    _save_selection(work, selection, kept)


@step()
def prefer_names(
    work: Work, *, text: Bitext, selection: Output, subwords: Output, tokens: int
) -> None:
    """Narrow a selection to so many target tokens, drawn first from the pairs with a name."""
    usable = np.flatnonzero(np.load(selection / "kept.npy"))
    has_name = np.fromiter((bool(one.entities) for one in text.source.sentences()), np.bool_)
    drawn = np.random.default_rng(0).permutation(usable)
    order = drawn[np.argsort(~has_name[drawn], kind="stable")][: tokens + 1].tolist()
    wanted, encode = set(order), load_subwords(subwords.path).target.encode
    targets = {at: line for at, line in enumerate(text.target.lines()) if at in wanted}
    kept = np.zeros(text.source.length, np.bool_)
    for index in order:
        kept[index] = True
        if (tokens := tokens - len(encode(targets[index])) - 1) <= 0:
            break
    _save_selection(work, load_selection(selection)._replace(kept=int(kept.sum())), kept)


def _save_selection(work: Work, selection: Selection, kept: NDArray[np.bool_]) -> None:
    np.save(work.folder / "kept.npy", kept)
    (work.folder / "selection.json").write_text(json.dumps(selection._asdict()))


def load_selection(output: Output) -> Selection:
    return Selection(**json.loads((output / "selection.json").read_bytes()))


@step()
def encode(
    work: Work,
    *,
    method: MethodChoice,
    pair: Pair,
    subwords: Output,
    memory: Output | None,
    train: Part,
    dev: Part,
) -> None:
    built, knowledge = method.build(), Knowledge.load(NameFiles(memory=memory_file(memory)), pair)
    vocabulary = Vocabulary(load_subwords(subwords.path), built.tokens)

    def save(name: str, part: Part) -> NDArray[np.int64]:
        """Gives the number of times that each id stands in the sources."""
        total, times = load_selection(part.selection).kept, np.zeros(len(vocabulary), np.int64)

        def counted() -> Iterator[TrainingPair]:
            for done, one in enumerate(part.pairs(), 1):
                work.progress(done, total)
                yield one

        prepared = built.prepare_pairs(counted(), vocabulary, knowledge)
        while some := list(islice(prepared, _PAIRS_AT_ONCE)):
            pairs = Pairs.of(some, factors=len(built.factors.sizes))
            for side, sequences in pairs._asdict().items():
                sequences.append_to(work.folder / f"{name}-{side}")
            times += np.bincount(pairs.sources.tokens[:, 0], minlength=len(vocabulary))
        return times

    for left_over in work.folder.iterdir():
        left_over.unlink()
    times = save("train", train)
    save("dev", dev)
    unlearned = [
        token for token, id in vocabulary.ids.items() if times[id] < _TIMES_TO_LEARN_A_TOKEN
    ]
    facts = Encoding(len(vocabulary), unlearned, load_selection(train.selection).longest_source)
    (work.folder / "encoding.json").write_text(json.dumps(facts._asdict()))


class Encoding(NamedTuple):
    vocabulary_size: int
    unlearned_tokens: list[str]
    longest_source: int


def load_encoding(output: Output) -> Encoding:
    return Encoding(**json.loads((output / "encoding.json").read_bytes()))


def load_task(output: Output, method: MethodChoice) -> Task:
    train, dev = (
        Pairs(*(Sequences.load(output / f"{name}-{side}") for side in Pairs._fields))
        for name in ("train", "dev")
    )
    return Task(train, dev, load_encoding(output).vocabulary_size, method.build().factors)
