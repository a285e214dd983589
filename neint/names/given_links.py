"""Carries another aligner's links over from its tokens to the words that neint counts."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, product

from aligner.corpus import Links
from aligner.pharaoh import Link
from neint.files.links import parse_lines
from neint.runtime.errors import UserError
from neint.text.words import TOKEN, Words

_ESCAPES = {"&amp;": "&", "&#124;": "|", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"'}
_ESCAPES |= {"&#91;": "[", "&#93;": "]", "@-@": "-"}
"""What Moses's tokeniser writes."""

Lines = tuple[str, str]


def import_links(
    name: object,
    links: Iterable[str],
    lines: Iterable[Lines],
    tokenised: Iterable[Lines],
    words: Words,
) -> Links:
    """`links` count the space-separated tokens of `tokenised`, which is `lines` spaced anew."""

    def sentences() -> Iterator[set[Link]]:
        rows = zip(parse_lines(name, links), lines, tokenised, strict=True)
        for number, (given, pair, tokens) in enumerate(rows, 1):
            place = f"{name}, line {number}"
            source, target = (
                _words_of_tokens(*both, words, place) for both in zip(pair, tokens, strict=True)
            )
            for i, j in given.possible:
                if i >= len(source) or j >= len(target):
                    raise UserError(
                        f"{place}: {i}-{j} is beyond a pair of {len(source)} and {len(target)} "
                        "tokens. Links count from 0, source first. If they count the tokens of "
                        "other files than the training text, name those under links.tokenized."
                    )
            yield {link for i, j in given.possible for link in product(source[i], target[j])}

    return Links.of(sentences())


def _words_of_tokens(line: str, tokenised: str, words: Words, place: str) -> list[list[int]]:
    """For each token, the line's words that it covers, by counting characters other than spaces."""
    tokens = TOKEN.findall(tokenised)
    own = words.of(line)
    if own == tokens:
        return [[position] for position in range(len(own))]
    word_at = [position for position, word in enumerate(own) for _ in "".join(word.split())]
    sizes = [len("".join(token.split())) for token in tokens]
    if sum(sizes) != len(word_at):
        sizes = [len("".join(_unescaped(token).split())) for token in tokens]
    if sum(sizes) != len(word_at):
        raise UserError(f"{place}: the tokenised text differs from the text in more than spaces.")
    covered = []
    for end, size in zip(accumulate(sizes), sizes, strict=True):
        under = sorted(set(word_at[end - size : end]))
        # A link to `Merkel,` is about the name.
        covered.append([position for position in under if own[position][0].isalnum()] or under)
    return covered


def _unescaped(token: str) -> str:
    for escape, character in reversed(_ESCAPES.items()):
        token = token.replace(escape, character)
    return token
