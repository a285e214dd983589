"""Text with its entities marked: neint's JSON Lines, or CoNLL-style columns of any common kind."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from neint.files.cells import unguarded, unquoted
from neint.files.entity_mt import has_key
from neint.files.lines import StrPath, as_json_line, load_lines, read_lines
from neint.runtime.errors import UserError
from neint.runtime.progress import warn
from neint.text.labels import entity_type, is_known_label, spans_from_tags
from neint.text.sentence import Sentence, Span
from neint.text.words import join_words

_TAG = re.compile(r"O|([BIELSUM])[-_](\w[\w.-]*)")
_WORD_HEADS = {"word", "words", "token", "tokens", "form"}
_DOCUMENT_START = "-DOCSTART-"
_LABELS_IN_A_WARNING = 10


class _Marked(BaseModel):
    text: str
    entities: list[Span]


def read_annotations(
    path: StrPath, separator: str = " ", encoding: str = "utf-8"
) -> list[Sentence]:
    """`separator` goes between the tokens of a file of columns."""
    lines = load_lines(path, encoding)
    if has_key(lines, "entities"):
        found = [_from_json(path, n, line) for n, line in enumerate(lines, 1) if line.strip()]
    else:
        found = list(parse_columns(path, lines, separator))
    labels = Counter(span.type for sentence in found for span in sentence.others)
    for label, times in labels.items():
        if not is_known_label(label):
            warn(f"{path} has the label {label} {times:,} times. It counts as no PER, LOC or ORG.")
    if labels and not any(sentence.entities for sentence in found):
        some = ", ".join(sorted(labels)[:_LABELS_IN_A_WARNING])
        warn(f"{path} marks no PER, LOC or ORG, only {some}.")
    return found


def is_json_lines(path: StrPath, encoding: str = "utf-8") -> bool:
    return has_key(read_lines(path, encoding), "entities")


def json_line(sentence: Sentence) -> str:
    entities = [entity._asdict() for entity in sentence.entities]
    return as_json_line({"text": sentence.text, "entities": entities})


def _from_json(path: StrPath, number: int, line: str) -> Sentence:
    try:
        marked = _Marked.model_validate_json(line)
    except ValidationError as error:
        raise UserError(
            f'{path}, line {number}: not {{"text": ..., "entities": [{{"start", "end", "type"}}]}}.'
        ) from error
    spans = sorted(
        Span(start, end, entity_type(type) or type) for start, end, type in marked.entities
    )
    inside = all(0 <= start < end <= len(marked.text) for start, end, _ in spans)
    if not inside or any(first.overlaps(second) for first, second in pairwise(spans)):
        raise UserError(
            f"{path}, line {number}: an entity is outside the text or overlaps another."
        )
    return Sentence.tagged(marked.text, spans)


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Layout(NamedTuple):
    """Which column holds what."""

    word: int
    tag: int
    sentence_number: int | None = None
    has_header: bool = False


def parse_columns(name: object, lines: Sequence[str], separator: str) -> Iterator[Sentence]:
    """A token a line. The columns are found by a header, or by what they hold."""
    rows = _rows(name, lines)
    word, tag, number, has_header = _layout(name, rows)
    body = rows[1:] if has_header else rows
    sentence: list[_Row] = []
    for row in [*body, _Row(0, [])]:  # a blank row ends the last sentence
        is_token = _has_tag(row, tag)
        if not is_token and any(row.cells) and not row.cells[0].startswith("#"):
            raise UserError(
                f"{name}, line {row.line}: no tag such as B-PER or O in column {tag + 1}."
            )
        if is_token and len(row.cells) <= max(word, number or 0):
            raise UserError(f"{name}, line {row.line}: fewer columns than the header has.")
        is_word = is_token and row.cells[word] != _DOCUMENT_START
        if sentence and (not is_word or _has_new_number(row, sentence[0], number)):
            yield _sentence([(one.cells[word], one.cells[tag]) for one in sentence], separator)
            sentence = []
        if is_word and row.cells[word]:
            sentence.append(row)


def _rows(name: object, lines: Sequence[str]) -> list[_Row]:
    numbered = enumerate(lines, 1)
    if any("\t" in line.strip() for line in lines):
        return [
            _Row(number, [unquoted(cell).strip() for cell in line.split("\t")])
            for number, line in numbered
        ]
    return _with_whole_tokens(name, [_Row(number, line.split()) for number, line in numbered])


def _layout(name: object, rows: Sequence[_Row]) -> _Layout:
    tag = _tag_column(name, rows)
    heads = [] if _has_tag(rows[0], tag) else [cell.lower() for cell in rows[0].cells]
    word = next((column for column, head in enumerate(heads) if head in _WORD_HEADS), None)
    if word is not None:
        number = next((column for column, head in enumerate(heads) if "sent" in head), None)
        return _Layout(word, tag, number, has_header=True)
    is_numbered = tag > 1 and all(row.cells[0].isdigit() for row in rows if _has_tag(row, tag))
    return _Layout(word=1 if is_numbered else 0, tag=tag)


def _has_tag(row: _Row, column: int) -> bool:
    return len(row.cells) > column and _TAG.fullmatch(row.cells[column]) is not None


def _has_new_number(row: _Row, first: _Row, column: int | None) -> bool:
    """A table with no blank lines numbers its sentences, on every row or on the first of each."""
    return column is not None and row.cells[column] not in ("", first.cells[column])


def _with_whole_tokens(name: object, rows: list[_Row]) -> list[_Row]:
    """Where spaces part the columns, a token that holds a space makes its row too wide."""
    tokens = [row for row in rows if any(map(_TAG.fullmatch, row.cells[1:]))]
    widths = Counter(len(row.cells) for row in tokens)
    if len(widths) < 2:
        return rows
    width = max(sorted(widths), key=widths.__getitem__)
    word = 1 if all(row.cells[0].isdigit() for row in tokens) else 0
    for line, cells in tokens:
        if cells[0] in ("#", _DOCUMENT_START):
            continue
        surplus = len(cells) - width
        if surplus < 0:
            raise UserError(f"{name}, line {line}: {len(cells)} columns, where most have {width}.")
        token = slice(word, word + surplus + 1)
        cells[token] = [" ".join(cells[token])]
    return rows


def _tag_column(name: object, rows: Sequence[_Row]) -> int:
    """The column of entity tags. Of nested layers it is the fuller, and chunk tags do not count."""
    tags: Counter[int] = Counter()
    entities: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row.cells[1:], 1):
            if match := _TAG.fullmatch(cell):
                tags[column] += 1
                entities[column] += bool(match[2] and entity_type(match[2]))
    if not tags:
        raise UserError(
            f"{name} has neither JSON Lines with entities, nor a column of tags like B-PER."
        )
    return max(tags, key=lambda column: (entities[column], tags[column]))


def _sentence(rows: Sequence[tuple[str, str]], separator: str) -> Sentence:
    tokens, tags = zip(*rows, strict=True)
    text, places = join_words(map(unguarded, tokens), separator)
    return Sentence.tagged(text, spans_from_tags(places, tags))


def unspaced(text: str) -> str:
    return "".join(text.split())


def transfer(marked: Sentence, text: str) -> Sentence:
    """The same entities on a line that differs only in its spaces."""
    places = [at for at, char in enumerate(text) if not char.isspace()]
    before = [0, *accumulate(not char.isspace() for char in marked.text)]
    counted = (
        (before[start], before[end], type)
        for start, end, type in (*marked.entities, *marked.others)
    )
    spans = (
        Span(places[start], places[end - 1] + 1, type)
        for start, end, type in counted
        if start < end
    )
    return Sentence.tagged(text, spans)
