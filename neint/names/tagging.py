"""Tags text in any language: with its tagger, within its grammar, and on all cores or the GPU."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, count, groupby
from typing import NamedTuple

import regex
from loky import BrokenProcessPool

from ne_translator.engine import Progress, no_progress
from neint.languages import Language
from neint.names.places import PlacesTagger
from neint.ner import Tagger, device_for, load_tagger, make_ready
from neint.ner.batches import batches
from neint.ner.choices import MULTILINGUAL, PLACES, caveat, tags_any_text
from neint.runtime.errors import RunError
from neint.runtime.hardware import Device, DeviceChoice, count_cores, keep_freed_memory
from neint.runtime.processes import start_pool
from neint.runtime.progress import say
from neint.text.sentence import Sentence, Span

_BYTES_WORTH_A_WORKER = 750_000
"""About what one tags in the time that it takes to start."""
_LINES_BETWEEN_UPDATES = 100
_WORD = regex.compile(r"\w+(?:[-.&]\w+|['’]\p{Lu}\w*)*")
_LAST_WORD = regex.compile(r"(?r)\w*")


class ToTag(NamedTuple):
    tagger: str | None
    language: Language
    lines: Sequence[str]


class TaggerOf:
    """A tagger whose entities keep to what a language allows a name to be."""

    def __init__(
        self, name: str, language: Language, *, tokenized: bool = False, device: Device = "cpu"
    ) -> None:
        self._name, self._language = name, language
        self._tagger: Tagger = (
            _places(language)
            if name == PLACES
            else load_tagger(name, tokenized=tokenized, device=device)
        )

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        found = self._tagger.tag(lines)
        is_exact = self._name == PLACES or not tags_any_text(self._name)
        return found if is_exact else map(self._tidied, found)

    def _tidied(self, sentence: Sentence) -> Sentence:
        spans: Iterable[Span] = sentence.entities
        if self._name == MULTILINGUAL and self._language.has_capitals:
            spans = (name for span in spans for name in self._capitalised(span, sentence.text))
        entities = [self._bare(span, sentence) for span in spans]
        if self._name == MULTILINGUAL and not self._language.pipeline:  # it misses many places
            (known,) = _places(self._language).tag([sentence.text])
            entities += [one for one in known.entities if not any(map(one.overlaps, entities))]
        return sentence._replace(entities=tuple(sorted(entities)))

    def _bare(self, span: Span, sentence: Sentence) -> Span:
        """Without a particle at its end. A tagger that cuts at spaces takes that in."""
        word = _LAST_WORD.match(sentence.name(span))
        assert word
        ends = [end for start, end in self._language.without_particles(word[0]) if start == 0]
        return span._replace(end=span.start + word.start() + ends[0]) if ends else span

    def _capitalised(self, span: Span, text: str) -> Iterator[Span]:
        """In a language that it was not trained on, the multilingual tagger takes in any word."""
        linking = self._language.linking_words

        def may_belong(word: regex.Match[str]) -> bool:
            return not word[0].islower() or word[0] in linking

        words = _WORD.finditer(text, span.start, span.end)
        for belongs, run in groupby(words, may_belong):
            names = [word for word in run if belongs and not word[0].islower()]
            is_only_an_opening = len(names) == 1 and names[0].start() == 0
            if names and not (is_only_an_opening and self._language.is_common_word(names[0][0])):
                yield Span(names[0].start(), names[-1].end(), span.type)


_places = cache(PlacesTagger)


@contextmanager
def tagging(
    texts: Sequence[ToTag],
    progress: Progress = no_progress,
    device: DeviceChoice = "auto",
) -> Iterator[list[Iterator[Sentence]]]:
    """Start on each tagger's lines, in order. The caller can read one while others are tagged.

    Lines with no tagger come back with no entities.
    """
    tagged = [(tagger, lines) for tagger, _, lines in texts if tagger]
    caveats = (caveat(tagger, language) for tagger, language, _ in texts if tagger)
    for note in dict.fromkeys(filter(None, caveats)):
        say(note)
    picked = device_for((tagger for tagger, _ in tagged), device)
    total, done = sum(len(lines) for _, lines in tagged), count(1)
    size = sum(len(line.encode()) for _, lines in tagged for line in lines)
    workers = min(count_cores(), size // _BYTES_WORTH_A_WORKER)
    pool = start_pool(workers) if workers > 1 and picked == "cpu" else None

    def counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if (number := next(done)) % _LINES_BETWEEN_UPDATES == 0:
                progress(number, total)
            if pool and number == total:
                pool.shutdown(wait=False)  # which frees their memory for the caller
            yield sentence

    def start(tagger: str, language: Language, lines: Sequence[str]) -> Iterator[Sentence]:
        if pool is None:
            return TaggerOf(tagger, language, device=picked).tag(lines)
        make_ready(tagger)
        tasks = [pool.submit(_tag, tagger, language, batch) for batch in batches(lines)]
        return chain.from_iterable(task.result() for task in tasks)

    try:
        yield [
            counted(start(tagger, language, lines)) if tagger else map(Sentence, lines)
            for tagger, language, lines in texts
        ]
    except BrokenProcessPool as error:
        raise RunError("A worker died while tagging, perhaps for lack of memory.") from error
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


def _tag(tagger: str, language: Language, lines: Sequence[str]) -> list[Sentence]:
    keep_freed_memory()
    return list(TaggerOf(tagger, language).tag(lines))
