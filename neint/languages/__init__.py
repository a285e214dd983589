"""All that depends on a language. No code outside this package tests a language's code."""

from neint.languages.codes import Pair, closest_variants, find_language, parse_language
from neint.languages.language import Language, Likeness

__all__ = ["Language", "Likeness", "Pair", "closest_variants", "find_language", "parse_language"]
