"""Aligning two parallel files, on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aligner.corpus import Links
from aligner.pharaoh import Agreement, agreement
from ne_translator.engine import Progress, no_progress
from neint.files.checks import check_lengths, check_parallel, survey
from neint.files.lines import StrPath, load_lines
from neint.files.links import read_gold
from neint.files.tables import row_of
from neint.languages import Pair
from neint.names.given_links import import_links
from neint.names.pairing import (
    Aligner,
    Lexicon,
    Pairing,
    Units,
    gather_lexicon,
    link_words,
    pair_sentences,
)
from neint.names.tagging import tagging
from neint.ner.choices import choose_taggers
from neint.runtime.errors import UserError
from neint.runtime.hardware import count_cores
from neint.runtime.progress import warn
from neint.text.sentence import Sentence
from neint.text.words import Words


@dataclass(frozen=True)
class Alignment:
    """The word links of two parallel files. Get one from `align`."""

    links: Links
    _lines: Sequence[list[str]]
    _pair: Pair
    _words: Words
    _aligner: Aligner

    def bitext(self) -> Iterator[str]:
        """The words that the links count, as `source words<TAB>target words` lines."""
        for lines in zip(*self._lines, strict=True):
            yield row_of(" ".join(self._words.of(line)) for line in lines)

    def agreement(self, gold: StrPath, *, encoding: str = "utf-8") -> Agreement:
        """The alignment error rate against gold links for the first lines of the text."""
        right = read_gold(gold, encoding)
        if not 0 < len(right) <= len(self.links):
            raise UserError(f"{gold} has {len(right):,} lines, and the text {len(self.links):,}.")
        for number, (one, *lines) in enumerate(zip(right, *self._lines, strict=False), 1):
            sources, targets = (len(self._words.of(line)) for line in lines)
            if any(i >= sources or j >= targets for i, j in one.possible):
                raise UserError(
                    f"{gold}, line {number}: a link is beyond a pair of {sources} and {targets} "
                    "words. Gold links are for the first lines of the text, source first."
                )
        if not self._words.tokenized:
            warn("Gold links usually count a text's own tokens. If these do, add --tokenized.")
        return agreement(({(i, j) for i, j in self.links[n]}, one) for n, one in enumerate(right))

    def lexicon(
        self,
        *,
        ner: str | None = None,
        pairing: Pairing = "links",
        progress: Progress = no_progress,
    ) -> Lexicon:
        """Tag both sides, pair their entities, and keep the pairs that can be trusted."""
        taggers = choose_taggers(ner, self._pair)
        texts = [
            (taggers[language], lines)
            for language, lines in zip(self._pair, self._lines, strict=True)
        ]
        with tagging(texts, progress) as tagged:
            sources, targets = map(list, tagged)
        links, units = self.links, Units(self._words, pairing)
        if pairing == "joined":
            links = link_words([sources, targets], units, self._aligner, count_cores(), no_progress)
        return gather_lexicon(
            pair_sentences(zip(sources, targets, strict=True), links, units), pairing
        )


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
    sources, targets = lines = [load_lines(path, encoding) for path in (source, target)]
    check_parallel(surveyed := survey(source, sources), survey(target, targets), languages)
    if given_links is None:
        sides = (map(Sentence, side) for side in lines)
        links = link_words(sides, Units(words), aligner, count_cores(), progress)
    else:
        given = load_lines(given_links, encoding)
        check_lengths(surveyed, survey(given_links, given))
        pairs = list(zip(sources, targets, strict=True))
        links = import_links(given_links, given, pairs, pairs, words)
    return Alignment(links, lines, languages, words, aligner)
