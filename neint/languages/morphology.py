"""What libraries know about the forms of words. Each is loaded when it is first needed."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from neint.runtime.cache import cache_folder
from neint.runtime.memo import Memo

_WORDS_TO_REMEMBER = 100_000


@cache
def lemmas(code: str) -> Mapping[str, str]:
    """simplemma's base form of any word. It is empty for a word or a language that it lacks."""
    from simplemma import __version__
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    factory = TrieDictionaryFactory(disk_cache_dir=str(cache_folder() / "lemmas" / __version__))
    try:
        known = factory.get_dictionary(code)
    except ValueError:
        known = {}
    return Memo[str, str](lambda word: known.get(word, ""), _WORDS_TO_REMEMBER)


@cache
def stemmer(code: str) -> Callable[[str], str]:
    """Snowball's, for words in lower case. For a language that it lacks, a word is its own stem."""
    from Stemmer import Stemmer

    try:
        return Stemmer(code, 0).stemWord
    except KeyError:
        return str


@cache
def _analyser(code: str) -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer(lang=code)


@lru_cache(_WORDS_TO_REMEMBER)
def analyses(code: str, word: str) -> list[Any]:
    """pymorphy's readings of a Russian or Ukrainian word, the likeliest first."""
    return _analyser(code).parse(word)
