"""What has the shape of a name in a script that puts spaces between words."""

from collections.abc import Iterator

import regex

from ne_translator.memory import Memory
from neint.languages import Language, Pair
from neint.names.spotting.claims import SHAPED_LIKE_A_NAME, TAGGED, Claim, typed_by_tagger
from neint.text.sentence import UNTYPED, Sentence, Span
from neint.text.words import WORD, is_word

_CAPITALISED = regex.compile(r"\b\p{Lu}\w+\b|\b\p{Lu}['’]\p{Lu}\w+")
_NAMED_CLASSES = {"FAC", "EVENT", "PRODUCT", "WORK_OF_ART", "MISC"}
"""The tagger's other classes whose members have names."""
_MOST_TIMES_RARE = 10
_LEAST_SHARE_COPIED = 0.3
_MOST_SHARE_COPIED_OF_A_TITLE = 0.1
_LEAST_SHARE_KEPT_OF_A_PERSON = 0.5


def capitalised(sentence: Sentence, language: Language, memory: Memory) -> Iterator[Claim]:
    """Runs of the capitalised words that a corpus has seldom, or mostly as names."""
    runs: list[Span] = []
    for match in _CAPITALISED.finditer(sentence.text):
        is_rare = not language.capitalises_nouns and _is_rare(match[0], memory)
        if is_rare or _is_mostly_a_name(match[0], memory):
            start, end = match.span()
            if runs and _joins(sentence.text[runs[-1].end : start], language):
                start = runs.pop().start
            runs.append(typed_by_tagger(start, end, sentence))
    return (Claim(run, SHAPED_LIKE_A_NAME) for run in runs)


def _joins(gap: str, language: Language) -> bool:
    """A space does, and so does the `-en-` of Aix-en-Provence."""
    is_hyphenated = gap.startswith("-") and gap.endswith("-")
    return gap == " " or (is_hyphenated and gap[1:-1] in language.linking_words)


def tagged(sentence: Sentence, pair: Pair, memory: Memory) -> Iterator[Claim]:
    """The tagger's entities, less their grammar, if they can be copied or spelled."""
    language = pair.source
    others = [
        span._replace(type=UNTYPED) for span in sentence.others if span.type in _NAMED_CLASSES
    ]
    for start, end, type in (*sentence.entities, *others):
        if type not in ("PER", "LOC") and not pair.shares_script:
            continue
        name = language.without_article(sentence.text[start:end])
        start = end - len(name)
        words = [*WORD.finditer(language.without_possessive(name))]
        while words and not _may_be_edge(words[0][0], type, memory):
            del words[0]
        while words and not _may_be_edge(words[-1][0], UNTYPED, memory):
            del words[-1]
        ordinary = {word[0] for word in words if word[0].islower()} - language.linking_words
        is_description = type != "PER" and ordinary
        if words and not is_description:
            yield Claim(Span(start + words[0].start(), start + words[-1].end(), type), TAGGED)


def _may_be_edge(word: str, type: str, memory: Memory) -> bool:
    if not is_word(word) or word.islower():
        return False
    return type != "PER" or not _is_title(word, memory)


def _is_title(word: str, memory: Memory) -> bool:
    """A title such as Mr is no part of a person's name, since it is translated."""
    times, copied = memory.source_words.get(word, 0), memory.target_words.get(word, 0)
    is_translated = times > _MOST_TIMES_RARE and copied < _MOST_SHARE_COPIED_OF_A_TITLE * times
    return is_translated and not _is_mostly_a_name(word, memory)


def _is_rare(word: str, memory: Memory) -> bool:
    """With no corpus, nothing is known to be."""
    is_seldom = memory.source_words.get(word, 0) <= _MOST_TIMES_RARE
    return memory.has_corpus and is_seldom and word.lower() not in memory.source_words


def _is_mostly_a_name(word: str, memory: Memory) -> bool:
    entry = memory.entries.get(word)
    if entry and entry.type == "PER" and entry.share_kept > _LEAST_SHARE_KEPT_OF_A_PERSON:
        return True
    times = sum(memory.source_words.get(form, 0) for form in (word, word.lower()))
    return memory.target_words.get(word, 0) >= _LEAST_SHARE_COPIED * max(times, 1)
