"""What has the shape of a name in a script that puts spaces between words."""

from collections.abc import Iterator

import regex

from ne_translator.memory import Memory
from neint.languages import Pair
from neint.languages.bare import without_article, without_possessive
from neint.names.spotting.claims import UNTYPED, Claim, typed_by_tagger
from neint.text.sentence import Sentence, Span
from neint.text.words import WORD

_CAPITALISED = regex.compile(r"\b\p{Lu}\w+\b|\b\p{Lu}['’]\p{Lu}\w+")
_TITLES = {"FAC", "EVENT", "PRODUCT", "WORK_OF_ART", "MISC"}
"""The tagger's other classes whose members have names."""
_CAPITALISING_NOUNS = ("de", "lb")
_MOST_TIMES_RARE = 10
_LEAST_SHARE_COPIED = 0.3


def claims(sentence: Sentence, pair: Pair, memory: Memory) -> Iterator[Claim]:
    yield from tagged(sentence, pair, memory)
    runs: list[Span] = []
    for match in _CAPITALISED.finditer(sentence.text):
        is_rare = pair.source not in _CAPITALISING_NOUNS and _is_rare(match[0], memory)
        if is_rare or _is_mostly_a_name(match[0], memory):
            start, end = match.span()
            if runs and sentence.text[runs[-1].end : start] == " ":
                start = runs.pop().start
            runs.append(typed_by_tagger(start, end, sentence))
    yield from (Claim(run, 0.75) for run in runs)


def tagged(sentence: Sentence, pair: Pair, memory: Memory) -> Iterator[Claim]:
    """The tagger's entities, less their grammar, if they can be copied or spelled."""
    titles = (span._replace(type=UNTYPED) for span in sentence.others if span.type in _TITLES)
    for start, end, type in (*sentence.entities, *titles):
        name = without_article(sentence.text[start:end], pair.source)
        start = end - len(name)
        words = [*WORD.finditer(without_possessive(name))]
        while words and not _may_be_edge(words[0][0], type, memory):
            del words[0]
        while words and not _may_be_edge(words[-1][0], UNTYPED, memory):
            del words[-1]
        is_description = type != "PER" and any(word[0].islower() for word in words)
        if words and not is_description and (type in ("PER", "LOC") or pair.shares_script):
            yield Claim(Span(start + words[0].start(), start + words[-1].end(), type), 0.8)


def _may_be_edge(word: str, type: str, memory: Memory) -> bool:
    """A title such as Mr is no part of a person's name, since it is translated."""
    times = memory.source_words.get(word, 0) if type == "PER" else 0
    is_title = times > _MOST_TIMES_RARE and memory.target_words.get(word, 0) < 0.1 * times
    return (
        word.isalnum() and not word.islower() and (not is_title or _is_mostly_a_name(word, memory))
    )


def _is_rare(word: str, memory: Memory) -> bool:
    times = memory.source_words.get(word, 0)
    return times <= _MOST_TIMES_RARE and word.lower() not in memory.source_words


def _is_mostly_a_name(word: str, memory: Memory) -> bool:
    if (entry := memory.entries.get(word)) and entry.type == "PER" and entry.share_kept > 0.5:
        return True
    times = sum(memory.source_words.get(form, 0) for form in (word, word.lower()))
    return memory.target_words.get(word, 0) >= _LEAST_SHARE_COPIED * max(times, 1)
