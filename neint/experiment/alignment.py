"""Word links, entity pairs and the lexicon of a corpus of sentences."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from aligner.corpus import Corpus, Links
from aligner.entities import EntityPair, LexiconEntry, WordSpan, build_lexicon, pair_entities
from aligner.pharaoh import Agreement, agreement
from ne_translator.engine import Progress, no_progress
from ne_translator.names import normalise
from neint.corpus.checks import check_lengths, check_parallel, survey
from neint.corpus.lines import StrPath, read_lines
from neint.corpus.links import read_gold
from neint.engines.hardware import count_cores
from neint.errors import RunError, UserError
from neint.experiment.given_links import import_links
from neint.ner import choose_taggers, load_tagger
from neint.text.languages import Pair
from neint.text.sentence import Sentence
from neint.text.words import Words, words_under

MAX_WORDS = 1000
"""A pair with a longer side gets no links, since its cost grows with the square."""


Aligner = Literal["builtin", "fast_align"]


class PairedSentences(NamedTuple):
    source: Sentence
    target: Sentence
    pairs: list[EntityPair]

    def names(self) -> Iterator[tuple[str, str, str]]:
        """The source name, target name and source type of each pair."""
        for s, t in self.pairs:
            entity = self.source.entities[s]
            names = self.source.name(entity), self.target.name(self.target.entities[t])
            yield normalise(names[0]), normalise(names[1]), entity.type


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
    sources: Iterable[str],
    targets: Iterable[str],
    words: Words,
    aligner: Aligner,
    threads: int,
    progress: Progress,
) -> Links:
    from aligner.model import align
    from aligner.program import ProgramError, align_with_program

    run = partial(align_with_program, program) if (program := find_program(aligner)) else align
    try:
        return run(
            _corpus(sources, words), _corpus(targets, words), threads=threads, progress=progress
        )
    except ProgramError as error:
        raise RunError(str(error)) from error


def _corpus(lines: Iterable[str], words: Words) -> Corpus:
    sentences = (found if len(found) <= MAX_WORDS else [] for found in map(words.of, lines))
    return Corpus.of(sentences if words.tokenized else (map(str.lower, s) for s in sentences))


def _word_spans(sentence: Sentence, words: Words) -> list[WordSpan]:
    places = words.places(sentence.text)
    return [WordSpan(words_under(entity, places), entity.type) for entity in sentence.entities]


def pair_sentences(
    sentences: Iterable[tuple[Sentence, Sentence]],
    links: Links,
    words: Words,
    *,
    first: int = 0,
    same_type: bool = True,
) -> Iterator[PairedSentences]:
    """Pair the entities of tagged sentences, whose links start at index `first`."""
    for index, (source, target) in enumerate(sentences, first):
        pairs = []
        if source.entities and target.entities:
            spans = _word_spans(source, words), _word_spans(target, words)
            pairs = pair_entities(*spans, links[index], same_type=same_type)
        yield PairedSentences(source, target, pairs)


class Alignment:
    """The word links of two parallel files. Get one from `align`."""

    def __init__(self, lines: Sequence[list[str]], pair: Pair, words: Words, links: Links) -> None:
        self._lines, self._pair, self._words = lines, pair, words
        self.links = links

    def bitext(self) -> Iterator[str]:
        """The words that the links count, as `source words<TAB>target words` lines."""
        for lines in zip(*self._lines, strict=True):
            yield "\t".join(" ".join(self._words.of(line)) for line in lines)

    def agreement(self, gold: StrPath, *, encoding: str = "utf-8") -> Agreement:
        """The alignment error rate against gold links for the first lines of the text."""
        right = read_gold(gold, encoding)
        if not 0 < len(right) <= len(self.links):
            raise UserError(f"{gold} has {len(right):,} lines, and the text {len(self.links):,}.")
        return agreement(({(i, j) for i, j in self.links[n]}, one) for n, one in enumerate(right))

    def lexicon(
        self, *, ner: str | None = None, progress: Progress = no_progress
    ) -> list[LexiconEntry]:
        """Tag both sides, pair their entities, and keep the pairs that are likely both ways."""
        taggers = choose_taggers(ner, self._pair)
        source, target = (
            load_tagger(taggers[language]).tag(lines)
            for language, lines in zip(self._pair, self._lines, strict=True)
        )

        def names() -> Iterator[tuple[str, str, str]]:
            paired = pair_sentences(zip(source, target, strict=True), self.links, self._words)
            for done, sentences in enumerate(paired, 1):
                progress(done, len(self.links))
                yield from sentences.names()

        return build_lexicon(names())


def align(
    source: StrPath,
    target: StrPath,
    *,
    pair: str,
    tokenized: bool = False,
    aligner: Aligner = "builtin",
    given_links: StrPath | None = None,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> Alignment:
    """Link the words of two parallel files, or take their tokens' links from a Pharaoh file."""
    languages, words = Pair.parse(pair), Words(tokenized)
    sources, targets = (list(read_lines(path, encoding)) for path in (source, target))
    check_parallel(surveyed := survey(source, sources), survey(target, targets), languages)
    if given_links is None:
        links = link_words(sources, targets, words, aligner, count_cores(), progress)
    else:
        given, pairs = (
            list(read_lines(given_links, encoding)),
            list(zip(sources, targets, strict=True)),
        )
        check_lengths(surveyed, survey(given_links, given))
        links = import_links(given_links, given, pairs, pairs, words)
    return Alignment([sources, targets], languages, words, links)
