"""Aligning two parallel files, on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from aligner.corpus import Links
from aligner.pharaoh import Agreement, agreement
from ne_translator.engine import Progress, no_progress
from neint.files.bitext import holds_both_sides, pair_of_files, sides
from neint.files.cells import row_of
from neint.files.checks import check_lengths, check_parallel, survey
from neint.files.given import GivenLines, Lines, as_file
from neint.files.limits import TEXT
from neint.files.lines import StrPath, load_lines
from neint.files.links import read_gold
from neint.languages import Pair
from neint.names.carrying import carry
from neint.names.given_links import import_links
from neint.names.mining import MinedLexicon, mine_lexicon
from neint.names.pairing import (
    Aligner,
    Pairing,
    Units,
    link_words,
    pair_sentences,
)
from neint.names.tagging import ToTag, tagging
from neint.ner.choices import PLACES, choose_taggers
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
    ) -> MinedLexicon:
        """Tag both sides, pair their entities, and keep the pairs that can be trusted."""
        taggers = choose_taggers(ner, self._pair)
        texts = [
            ToTag(taggers[language], language, lines)
            for language, lines in zip(self._pair, self._lines, strict=True)
        ]
        with tagging(texts, progress) as tagged:
            sources, targets = map(list, tagged)
        ours, theirs = (taggers[language] == PLACES for language in self._pair)
        if theirs:
            targets = list(map(partial(carry, pair=self._pair), sources, targets))
        elif ours:
            sources = list(map(partial(carry, pair=Pair(*self._pair[::-1])), targets, sources))
        links, units = self.links, Units(self._words, pairing)
        if pairing == "joined":
            links = link_words([sources, targets], units, self._aligner, count_cores(), no_progress)
        paired = pair_sentences(zip(sources, targets, strict=True), links, units)
        return mine_lexicon(list(paired), pairing, self._pair)


def align(
    source: Lines,
    target: Lines | None = None,
    *,
    pair: str | None = None,
    tokenized: bool = False,
    aligner: Aligner = "builtin",
    given_links: Lines | None = None,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> Alignment:
    """Link the words of parallel text, or take their tokens' links from a Pharaoh file.

    The text is two files, or one TMX or TSV. Without `pair`, the files have to tell it.
    """
    given = [as_file(source, "source"), *([] if target is None else [as_file(target, "target")])]
    files = list(map(Path, given))
    if target is None and not holds_both_sides(files[0]):
        raise UserError(f"{given[0]} is one side. Give the other too, or a .tmx or .tsv with both.")
    languages, words = Pair.parse(pair) if pair else pair_of_files(files), Words(tokenized)
    both = sides(files, languages, encoding, TEXT)
    for side, text in enumerate(given):
        if isinstance(text, GivenLines):
            both[side] = both[side]._replace(path=text)
    sources, targets = lines = [list(side.lines()) for side in both]
    surveyed, surveyed_target = map(survey, both, lines)
    check_parallel(surveyed, surveyed_target, languages)
    if given_links is None:
        untagged = (map(Sentence, side) for side in lines)
        links = link_words(untagged, Units(words), aligner, count_cores(), progress)
    else:
        given_links = as_file(given_links, "given_links")
        rows = load_lines(given_links, encoding)
        check_lengths(surveyed, survey(given_links, rows))
        pairs = list(zip(sources, targets, strict=True))
        links = import_links(given_links, rows, pairs, pairs, words)
    return Alignment(links, lines, languages, words, aligner)
