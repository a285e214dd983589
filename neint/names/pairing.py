"""Links the words of tagged sentences, pairs their entities, and gathers the lexicon."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from aligner.corpus import Corpus, Links
from aligner.entities import EntityPair, WordSpan, pair_entities
from aligner.lexicon import LexiconEntry, NamePair, is_sure, likely_pairs
from ne_translator.engine import Progress
from ne_translator.names import normalise
from neint.languages import Pair
from neint.runtime.errors import RunError, UserError
from neint.text.sentence import ENTITY_TYPES, Sentence, Span
from neint.text.words import Words, words_under

MAX_WORDS = 1000
"""A pair with a longer side gets no links, since its cost grows with the square."""

Aligner = Literal["builtin", "fast_align"]
Pairing = Literal["links", "joined"]
"""By the links between their words, or as Yan et al. do, with each entity joined into one word."""


class Units(NamedTuple):
    """What links count."""

    words: Words = Words()
    pairing: Pairing = "links"

    def of(self, sentence: Sentence) -> list[str]:
        if self.pairing == "links":
            return self.words.of(sentence.text)
        stretches = sentence.stretches(self.words.of)
        return [
            unit
            for words, entity in stretches
            for unit in (["_".join(words) + f"/{entity.type}"] if entity else words)
        ]

    def spans(self, sentence: Sentence) -> list[WordSpan]:
        if self.pairing == "links":
            places = self.words.places(sentence.text)
            return [
                WordSpan(words_under(entity, places), entity.type) for entity in sentence.entities
            ]
        spans, position = [], 0
        for words, entity in sentence.stretches(self.words.of):
            if entity:
                spans.append(WordSpan(range(position, position + 1), entity.type))
            position += 1 if entity else len(words)
        return spans


class PairedSentences(NamedTuple):
    source: Sentence
    target: Sentence
    pairs: list[EntityPair]

    def names(self) -> Iterator[NamePair]:
        """With the source's type."""
        for s, t, strength in self.pairs:
            ours, theirs = self.source.entities[s], self.target.entities[t]
            yield NamePair(
                _name(self.source, ours), _name(self.target, theirs), ours.type, strength
            )


def _name(sentence: Sentence, entity: Span) -> str:
    return normalise(sentence.name(entity))


class Counterpart(NamedTuple):
    """The source text that a reference's name translates, going by word links."""

    source: str
    is_entity: bool
    """Whether the source's tagger found it."""


class Lexicon(NamedTuple):
    entries: list[LexiconEntry]
    guesses: list[LexiconEntry]
    """Pairs that are likely both ways, but that nothing else backs up."""
    summary: dict[str, dict[str, int]]
    """Counts by type, as in Yan et al.'s table 4."""


def find_program(aligner: Aligner) -> str | None:
    """The path of the aligner's program, if it is one."""
    if aligner == "builtin":
        return None
    if path := shutil.which(aligner):
        return path
    raise UserError(
        f"{aligner} is not on PATH. Build it from github.com/clab/fast_align, or leave "
        "--aligner out: the built-in aligner is the same model."
    )


def link_words(
    sides: Iterable[Iterable[Sentence]],
    units: Units,
    aligner: Aligner,
    threads: int,
    progress: Progress,
) -> Links:
    """`sides` are the source sentences and the target sentences."""
    from aligner.model import align
    from aligner.program import ProgramError, align_with_program

    def corpus(side: Iterable[Sentence]) -> Corpus:
        sentences = (found if len(found) <= MAX_WORDS else [] for found in map(units.of, side))
        return Corpus.of(
            sentences if units.words.tokenized else (map(str.lower, s) for s in sentences)
        )

    run = partial(align_with_program, program) if (program := find_program(aligner)) else align
    try:
        return run(*map(corpus, sides), threads=threads, progress=progress)
    except ProgramError as error:
        raise RunError(str(error)) from error


def pair_sentences(
    sentences: Iterable[tuple[Sentence, Sentence]],
    links: Links,
    units: Units,
    *,
    first: int = 0,
    same_type: bool = True,
) -> Iterator[PairedSentences]:
    """Pair the entities of tagged sentences, whose links start at index `first`."""
    for index, (source, target) in enumerate(sentences, first):
        pairs = []
        if source.entities and target.entities:
            spans = units.spans(source), units.spans(target)
            pairs = pair_entities(*spans, links[index], same_type=same_type)
        yield PairedSentences(source, target, pairs)


def gather_lexicon(paired: Iterable[PairedSentences], pairing: Pairing, pair: Pair) -> Lexicon:
    totals = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    names: list[NamePair] = []
    for sentences in paired:
        names += sentences.names()
        for counter, sentence in zip(totals, sentences[:2], strict=True):
            counter.update((_name(sentence, entity), entity.type) for entity in sentence.entities)
    if pairing == "joined":
        entries, guesses = likely_pairs(names, totals), []
    else:
        likely = likely_pairs(_in_plain_form(name, pair) for name in names)
        entries, guesses = list(filter(is_sure, likely)), [e for e in likely if not is_sure(e)]
    counts = {
        "Entities in the source": Counter(type for _, type in totals[0].elements()),
        "Entities in the target": Counter(type for _, type in totals[1].elements()),
        "Paired entities": Counter(name.type for name in names),
        "Lexicon entries": Counter(entry.type for entry in entries),
    }
    summary = {label: {str(t): found[t] for t in ENTITY_TYPES} for label, found in counts.items()}
    return Lexicon(entries, guesses, summary)


def _in_plain_form(name: NamePair, pair: Pair) -> NamePair:
    if name.type == "ORG":  # as Macy's, it may be named so
        return name
    return name._replace(
        source=pair.source.without_possessive(name.source),
        target=pair.target.without_possessive(name.target),
    )


def counterparts(
    sentences: PairedSentences, links: Iterable[Iterable[int]]
) -> dict[str, Counterpart]:
    """For each of the target's names, the source entity or else the words that it is linked to."""
    source, target, pairs = sentences
    partner = {pair.target: source.entities[pair.source] for pair in pairs}
    places, found = Words().places(source.text), {}
    for index, (entity, span) in enumerate(
        zip(target.entities, Units().spans(target), strict=True)
    ):
        linked = [Span(*places[i], "") for i, j in links if j in span.words]
        touched = (e for e in source.entities if 2 * sum(map(e.overlaps, linked)) > len(linked))
        if own := partner.get(index) or next(touched, None):
            found[_name(target, entity)] = Counterpart(_name(source, own), is_entity=True)
        elif linked and not any(source.text[a.end : b.start].strip() for a, b in pairwise(linked)):
            text = normalise(source.text[linked[0].start : linked[-1].end])
            found[_name(target, entity)] = Counterpart(text, is_entity=False)
    return found
