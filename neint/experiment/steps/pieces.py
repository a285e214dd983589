"""Steps that turn the training text into ids."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ne_translator.engine import Pairs, Sequences, Streams, Task
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.learning import load_entity_pairs, memory_file
from neint.experiment.steps.texts import Bitext, Text
from neint.languages import Pair
from neint.methods.base import TrainingPair
from neint.names.knowledge import Knowledge, NameFiles
from neint.runtime.errors import UserError
from neint.text.subwords import LearnedSubwords, Subwords
from neint.text.vocabulary import Vocabulary, load_subwords
from neint.translation.manifest import MethodChoice

_PAIRS_FOR_SUBWORDS = 1_000_000
_PAIRS_AT_ONCE = 500
_TIMES_TO_LEARN_A_TOKEN = 20
_PLAIN, _KEPT = "plain", "kept.npy"
_SELECTION, _ENCODING = "selection.json", "encoding.json"


class Selection(NamedTuple):
    """How many pairs were kept and dropped, and the longest source kept, in pieces."""

    kept: int
    blank: int
    too_long: int
    longest_source: int


class TrainingSet(NamedTuple):
    """The training or the dev set, as a method gets it."""

    text: Bitext
    plain: Output
    """Every pair, cut into pieces with no regard to names."""
    selection: Output
    entity_pairs: Output | None

    def pairs(self, subwords: Subwords) -> Iterator[TrainingPair]:
        """Those that were selected. `subwords` is told their pieces, so it need not cut again."""
        paired = load_entity_pairs(self.entity_pairs) if self.entity_pairs else repeat(())
        every = enumerate(zip(self.text.sentences(), paired))  # noqa: B905
        plain = _load_pairs(self.plain / _PLAIN)
        for index, ((source, target), found) in compress(every, np.load(self.selection / _KEPT)):
            subwords.expect(source.text, plain.sources.ids(index))
            subwords.target.expect(target.text, plain.targets.ids(index))
            yield TrainingPair(source, target, found)


@step()
def learn_subwords(work: Work, *, train: Bitext, size: int) -> None:
    stride = -(-train.source.length // _PAIRS_FOR_SUBWORDS)
    lines = chain.from_iterable(islice(train.lines(), 0, None, stride))
    LearnedSubwords.learn(lines, size).save(work.folder)


@step()
def select(work: Work, *, text: Bitext, subwords: Output, max_pieces: int) -> None:
    """Cut the pairs, and decide which are left out as blank or too long, once for all systems."""
    cutter, is_blank = load_subwords(subwords.path), np.zeros(text.source.length, np.bool_)

    def cut() -> Iterator[tuple[Streams, list[int]]]:
        for index, (source, target) in enumerate(text.lines()):
            work.progress(index, len(is_blank))
            is_blank[index] = not source.strip() or not target.strip()
            yield [cutter.encode(source)], cutter.target.encode(target)

    _clear(work)
    sources, targets = _save_pairs(work.folder / _PLAIN, cut(), factors=0)
    kept = ~is_blank & (np.maximum(sources.lengths, targets.lengths) <= max_pieces)
    usable, blank = int(kept.sum()), int(is_blank.sum())
    too_long = len(kept) - usable - blank
    if not usable:
        raise UserError(
            f"No pair of the training or dev set is usable: {blank:,} have a blank side, and "
            f"{too_long:,} are longer than max_pieces ({max_pieces})."
        )
    longest = int(sources.lengths[kept].max())
    _save_selection(work, Selection(usable, blank, too_long, longest), kept)


@step()
def prefer_names(work: Work, *, source: Text, selection: Output, tokens: int) -> None:
    """Narrow `select`'s choice to so many target tokens, drawn first from the pairs with a name."""
    usable = np.flatnonzero(np.load(selection / _KEPT))
    has_name = np.fromiter((bool(one.entities) for one in source.sentences()), np.bool_)
    drawn = np.random.default_rng(0).permutation(usable)
    order = drawn[np.argsort(~has_name[drawn], kind="stable")]
    with_ends = _load_pairs(selection / _PLAIN).targets.lengths + 1
    enough = np.searchsorted(with_ends[order].cumsum(), tokens) + 1
    kept = np.zeros(source.length, np.bool_)
    kept[order[:enough]] = True
    _save_selection(work, load_selection(selection)._replace(kept=int(kept.sum())), kept)


def _save_selection(work: Work, selection: Selection, kept: NDArray[np.bool_]) -> None:
    np.save(work.folder / _KEPT, kept)
    (work.folder / _SELECTION).write_text(json.dumps(selection._asdict()))


def load_selection(output: Output) -> Selection:
    return Selection(**json.loads((output / _SELECTION).read_bytes()))


@step()
def encode(
    work: Work,
    *,
    method: MethodChoice,
    pair: Pair,
    subwords: Output,
    memory: Output | None,
    train: TrainingSet,
    dev: TrainingSet,
) -> None:
    built, knowledge = method.build(), Knowledge.load(NameFiles(memory=memory_file(memory)), pair)
    vocabulary = Vocabulary(load_subwords(subwords.path), built.tokens)

    def save(name: str, part: TrainingSet) -> Pairs:
        total = load_selection(part.selection).kept

        def counted() -> Iterator[TrainingPair]:
            for done, one in enumerate(part.pairs(vocabulary.subwords), 1):
                work.progress(done, total)
                yield one

        prepared = built.prepare_pairs(counted(), vocabulary, knowledge)
        return _save_pairs(work.folder / name, prepared, factors=len(built.factors.sizes))

    _clear(work)
    ids = save("train", train).sources.tokens[:, 0]
    save("dev", dev)
    times = np.bincount(ids[ids >= len(vocabulary.subwords)], minlength=len(vocabulary))
    unlearned = [
        token for token, id in vocabulary.ids.items() if times[id] < _TIMES_TO_LEARN_A_TOKEN
    ]
    facts = Encoding(len(vocabulary), unlearned, load_selection(train.selection).longest_source)
    (work.folder / _ENCODING).write_text(json.dumps(facts._asdict()))


def _clear(work: Work) -> None:
    """Pairs are appended to their files, which an interrupted attempt may have begun."""
    for left_over in work.folder.iterdir():
        left_over.unlink()


def _save_pairs(
    stem: Path, pairs: Iterator[tuple[Streams, Sequence[int]]], *, factors: int
) -> Pairs:
    """Write the pairs a few at a time, and open the files that hold them."""
    while some := list(islice(pairs, _PAIRS_AT_ONCE)):
        for side, sequences in Pairs.of(some, factors=factors)._asdict().items():
            sequences.append_to(Path(f"{stem}-{side}"))
    return _load_pairs(stem)


def _load_pairs(stem: Path) -> Pairs:
    return Pairs(*(Sequences.load(Path(f"{stem}-{side}")) for side in Pairs._fields))


class Encoding(NamedTuple):
    vocabulary_size: int
    unlearned_tokens: list[str]
    longest_source: int


def load_encoding(output: Output) -> Encoding:
    return Encoding(**json.loads((output / _ENCODING).read_bytes()))


def load_task(output: Output, method: MethodChoice) -> Task:
    train, dev = _load_pairs(output / "train"), _load_pairs(output / "dev")
    return Task(train, dev, load_encoding(output).vocabulary_size, method.build().factors)
