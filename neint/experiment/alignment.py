"""Word links, entity pairs and the lexicon of a corpus of sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from aligner.corpus import Corpus, Links
from aligner.entities import EntityPair, LexiconEntry, WordSpan, build_lexicon, pair_entities
from ne_translator.engine import Progress, no_progress
from ne_translator.names import normalise
from neint.corpus.checks import check_parallel, survey
from neint.corpus.lines import StrPath, read_lines
from neint.engines.hardware import count_cores
from neint.ner import choose_taggers, load_tagger
from neint.text.languages import Pair
from neint.text.sentence import Sentence
from neint.text.words import TOKEN, WORD, words_under

MAX_WORDS = 1000
"""A pair with a longer side gets no links, since its cost grows with the square."""


class Words(NamedTuple):
    """How lines are cut into the words that links refer to."""

    tokenized: bool = False
    """Split on spaces and change nothing else. Otherwise, split off punctuation and fold case."""

    @property
    def _pattern(self) -> regex.Pattern[str]:
        return TOKEN if self.tokenized else WORD

    def of(self, line: str) -> list[str]:
        return self._pattern.findall(line)

    def corpus(self, lines: Iterable[str]) -> Corpus:
        sentences = (words if len(words) <= MAX_WORDS else [] for words in map(self.of, lines))
        return Corpus.of(sentences if self.tokenized else (map(str.lower, s) for s in sentences))

    def spans(self, sentence: Sentence) -> list[WordSpan]:
        words = [word.span() for word in self._pattern.finditer(sentence.text)]
        return [WordSpan(words_under(entity, words), entity.type) for entity in sentence.entities]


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


def link_words(
    sources: Iterable[str], targets: Iterable[str], words: Words, threads: int, progress: Progress
) -> Links:
    from aligner.model import align

    return align(words.corpus(sources), words.corpus(targets), threads=threads, progress=progress)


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
            spans = words.spans(source), words.spans(target)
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
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> Alignment:
    """Link the words of two parallel files."""
    languages, words = Pair.parse(pair), Words(tokenized)
    sources, targets = (list(read_lines(path, encoding)) for path in (source, target))
    check_parallel(survey(source, sources), survey(target, targets), languages)
    links = link_words(sources, targets, words, count_cores(), progress)
    return Alignment([sources, targets], languages, words, links)
