"""Chinese entities from jieba's parts of speech."""

from collections.abc import Iterable, Iterator

import rjieba

from neint.text.labels import entity_type
from neint.text.sentence import Sentence, Span


class JiebaTagger:
    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        return (Sentence(line, tuple(_entities(line))) for line in lines)


def _entities(line: str) -> Iterator[Span]:
    start = 0
    for word, part_of_speech in rjieba.tag(line):
        if part_of_speech.startswith("n") and (type := entity_type(part_of_speech[:2])):
            yield Span(start, start + len(word), type)
        start += len(word)
