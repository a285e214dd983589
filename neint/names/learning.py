"""Learns a `Memory`: proposes translations of names, then counts how often the corpus has them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from os import PathLike
from pathlib import Path

from anyascii import anyascii

from aligner.corpus import Links
from aligner.lexicon import sound_alike
from ne_translator.chinese import is_han, place_stem
from ne_translator.memory import Entries, Entry, Memory
from ne_translator.names import PART, Name, lookup_key
from ne_translator.ranking import Rules
from neint.files.given import Names
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.names.indexes import cached_index
from neint.names.knowledge import MEMORY
from neint.names.matching import Matcher
from neint.names.pairing import Units, counterparts, pair_sentences
from neint.names.spotting.spotter import Spotter
from neint.runtime.garbage import without_collector
from neint.text.sentence import Sentence
from neint.text.words import Words

_LEAST_SHARE_OF_LINKS = 0.1
_ALIKE = 0.7
_MOST_TARGETS = 6
_WORTH_OF_VOUCHING = 0.5
"""In links. It settles a tie."""
_KEPT_IF_SURE = 2
_KEPT_FOR_EACH_LINK = 2
_LONGEST_BY_CHANCE = 2
_MOST_SEEN_OF_A_GUESS = 2
_KEPT_IF_A_NAME, _TIMES_AS_COMMON_AS_ITS_PADDING = 3, 4

Corpus = Callable[[], Iterable[tuple[Sentence, Sentence]]]
"""Gives the tagged pairs anew for each pass."""


@dataclass(slots=True)
class _Evidence:
    """On one source."""

    links: dict[str, int] = field(default_factory=dict)
    """For each proposed target, how often the aligner tied it to the source."""
    listed: list[str] = field(default_factory=list)
    ruled: str | None = None
    types: list[str] = field(default_factory=list)
    seen: int = 0
    kept: int = 0
    together: dict[str, int] = field(default_factory=dict)

    def propose(self, target: str, type: str | None, *, links: int = 0) -> None:
        self.links[target] = self.links.get(target, 0) + links
        self.types += [type] if type else []

    def drop_strays(self) -> None:
        least = _LEAST_SHARE_OF_LINKS * sum(self.links.values())
        backed = self.ruled, *self.listed
        self.links = {t: n for t, n in self.links.items() if n >= least or t in backed}

    def count(self, names_in_translation: set[str]) -> None:
        self.seen += 1
        if not names_in_translation.isdisjoint(self.links):
            self.kept += 1
            for target in names_in_translation.intersection(self.links):
                self.together[target] = self.together.get(target, 0) + 1

    def entry(self, source: str, target_words: Counter[str], pair: Pair) -> Entry:
        vouched = {target for target in self.links if self._vouches(source, target)}
        targets = self._ranked(vouched, target_words) if self.seen else self._listed(target_words)
        type = max(dict.fromkeys(self.types), key=self.types.count) if self.types else None
        is_vouched = bool(targets) and targets[0] in vouched
        # A common target stands in many sentences by chance, so links have to bear it out.
        borne_out = max(0, _KEPT_FOR_EACH_LINK * sum(self.links.values()) - 1)
        kept = self.kept if is_vouched else min(self.kept, borne_out)
        # Where a name cannot be copied, one link is better than none, if it is no chance meeting.
        is_no_chance = len(source) > _LONGEST_BY_CHANCE and self.seen <= _MOST_SEEN_OF_A_GUESS
        is_best_guess = not pair.shares_script and kept == 1 and is_no_chance
        is_sure = bool(targets) and (is_vouched or kept >= _KEPT_IF_SURE or is_best_guess)
        return Entry(targets, type, is_sure, self.seen, kept)

    def _vouches(self, source: str, target: str) -> bool:
        """Whether anything but links speaks for a target."""
        if target in self.listed:
            return True
        return target in self.together and (target == self.ruled or _is_alike(source, target))

    def _ranked(self, vouched: set[str], target_words: Counter[str]) -> list[str]:
        def support(target: str) -> tuple[float, bool, int]:
            backing = _WORTH_OF_VOUCHING + self.together.get(target, 0) if target in vouched else 0
            return self.links[target] + backing, target == self.ruled, target_words[target]

        supported = (target for target, links in self.links.items() if links or target in vouched)
        return sorted(supported, key=support)[::-1][:_MOST_TARGETS]

    def _listed(self, target_words: Counter[str]) -> list[str]:
        return sorted(dict.fromkeys(self.listed), key=lambda target: -target_words[target])


@without_collector()
def learn_memory(corpus: Corpus, links: Links, listed: Sequence[Name], pair: Pair) -> Memory:
    """The name list, word links and rules propose translations. The corpus then counts them."""
    evidence: dict[str, _Evidence] = defaultdict(_Evidence)
    for name, translation, type in listed:
        found = evidence[lookup_key(name)]
        found.propose(translation, type)
        found.listed.append(translation)
    source_words, target_words = _propose_by_links(evidence, corpus, links, pair)
    letters = _letters(evidence) if pair.source.has_chinese_names else {}

    def memory() -> Memory:
        return Memory(_entries(evidence, target_words, pair), source_words, target_words, letters)

    _propose_by_rules(evidence, corpus, memory(), pair)
    _count(evidence, corpus, pair)
    return memory()


def memory_of_list(listed: Sequence[Name], pair: Pair) -> Memory:
    return learn_memory(list, Links.of([]), listed, pair)


def read_memory(path: Names, pair: Pair, encoding: str) -> Memory:
    """Of a user's name list. That of a large one is made once."""

    def learn() -> Memory:
        return memory_of_list(read_names(path, pair, encoding=encoding), pair)

    if not isinstance(path, str | PathLike):
        return learn()
    settings = ["memory", pair.tag, encoding]
    index = cached_index(Path(path), settings, lambda folder: learn().save(folder / MEMORY))
    return Memory.load(index / MEMORY) if index else learn()


def _propose_by_links(
    evidence: dict[str, _Evidence], corpus: Corpus, links: Links, pair: Pair
) -> tuple[Counter[str], Counter[str]]:
    """Gives the counts of the source's words, and of the words of the target's names."""
    source_words, target_words = Counter[str](), Counter[str]()
    for line, sentences in enumerate(pair_sentences(corpus(), links, Units(), same_type=False)):
        source, target, _ = sentences
        source_words.update(Words().of(source.text))
        if target.entities:
            types = {lookup_key(target.name(entity)): entity.type for entity in target.entities}
            target_words.update(chain.from_iterable(map(Words().of, types)))
            for theirs, ours in counterparts(sentences, links[line]).items():
                for one, other in _with_parts(ours.source, theirs, pair):
                    evidence[one].propose(other, types[lookup_key(theirs)], links=1)
    return source_words, target_words


def _propose_by_rules(
    evidence: dict[str, _Evidence], corpus: Corpus, memory: Memory, pair: Pair
) -> None:
    spotter, rules = Spotter(memory, pair), Rules(memory, pair.needs_spelling, pair.uses_pinyin)
    for source, _ in corpus():
        for span, _ in spotter.shapes(source):
            found = evidence[name := lookup_key(source.name(span))]
            if not found.ruled and (guess := rules.apply(name, span.type)):
                found.ruled = guess.text
                found.propose(guess.text, None)


def _count(evidence: dict[str, _Evidence], corpus: Corpus, pair: Pair) -> None:
    for found in evidence.values():
        found.drop_strays()
    sources = Matcher.of(evidence, pair.source)
    targets = Matcher.of({one for found in evidence.values() for one in found.links}, pair.target)
    for source, target in corpus():
        if names := {name for match in sources.find(source.text) for name in match.values}:
            present = {name for match in targets.find_all(target.text) for name in match.values}
            for name in names:
                evidence[name].count(present)


def _entries(evidence: dict[str, _Evidence], target_words: Counter[str], pair: Pair) -> Entries:
    """A source that only pads a name, as `President Trump` for Trump, is left with no targets."""
    entries = {
        source: found.entry(source, target_words, pair) for source, found in evidence.items()
    }
    common = [source for source, entry in entries.items() if entry.kept >= _KEPT_IF_A_NAME]
    matcher = Matcher.of(common, pair.source)
    common_targets = {target for source in common for target in entries[source].targets}

    def is_padded(source: str, entry: Entry) -> bool:
        matches = matcher.find_all(source) if entry.targets[0] in common_targets else []
        inner = (entries[name] for match in matches for name in match.values)
        names = [one for one in inner if one.kept > _TIMES_AS_COMMON_AS_ITS_PADDING * entry.kept]
        if (stem := place_stem(source)) != source and stem in entries and entries[stem].is_sure:
            names.append(entries[stem])
        return any(entry.targets[0] in one.targets for one in names)

    kept = {}
    for source, entry in entries.items():
        if entry.targets and not is_padded(source, entry):
            kept[source] = entry
        elif entry.seen > 1:
            kept[source] = Entry([], None, is_sure=False, seen=entry.seen, kept=0)
    return Entries.of(kept)


def _with_parts(source: str, target: str, pair: Pair) -> Iterator[tuple[str, str]]:
    """A linked pair without its grammar, and its words if they sound alike one for one."""
    source, target = lookup_key(pair.source.bare(source)), pair.target.bare(target)
    ours, theirs = PART.findall(source), PART.findall(target)
    edges = ours[:1] + ours[-1:] + theirs[-1:]
    if ours and theirs and all(word[0].isalpha() and not word.islower() for word in edges):
        yield source, target
    if len(ours) == len(theirs) > 1 and not pair.shares_script:
        yield from (two for two in zip(ours, theirs, strict=True) if _is_alike(*two))


def _is_alike(source: str, target: str) -> bool:
    """Whether they sound alike word for word, and neither is the other with something added."""
    if source in target or target in source:
        return source == target
    is_even = len(PART.findall(source)) == len(PART.findall(target))
    return is_even and sound_alike(source, target) >= _ALIKE


def _letters(evidence: dict[str, _Evidence]) -> Counter[str]:
    """Of the names that are neither descriptions nor romanised."""
    letters = Counter[str]()
    for source, found in evidence.items():
        stem, target = place_stem(source), next(iter(found.links))
        is_word = "ORG" not in found.types and " " not in target and is_han(stem)
        is_pinyin = target.lower().startswith(anyascii(stem[:2]).lower())
        if is_word and not is_pinyin and _is_alike(stem, target):
            letters.update(stem)
    return letters
