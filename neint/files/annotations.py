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
        warn(f"{path} marks no PER, LOC or ORG, only {', '.join(sorted(labels)[:10])}.")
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


def parse_columns(name: object, lines: Sequence[str], separator: str) -> Iterator[Sentence]:
    """Find the columns by what they hold."""
    tabbed = any("\t" in line.strip() for line in lines)
    rows = [
        _Row(n, [unquoted(c).strip() for c in line.split("\t")] if tabbed else line.split())
        for n, line in enumerate(lines, 1)
    ]
    rows = rows if tabbed else _with_whole_tokens(name, rows)
    tag = _tag_column(name, rows)

    def is_token(row: _Row) -> bool:
        return len(row.cells) > tag and _TAG.fullmatch(row.cells[tag]) is not None

    heads = [] if is_token(rows[0]) else [cell.lower() for cell in rows[0].cells]
    named = next((column for column, head in enumerate(heads) if head in _WORD_HEADS), None)
    numbered = tag > 1 and all(row.cells[0].isdigit() for row in rows if is_token(row))
    word = named if named is not None else int(numbered)
    counter = next(
        (c for c, head in enumerate(heads) if named is not None and "sent" in head), None
    )

    sentence: list[_Row] = []
    for row in [*rows[named is not None :], _Row(0, [])]:
        if not is_token(row) and any(row.cells) and not row.cells[0].startswith("#"):
            raise UserError(
                f"{name}, line {row.line}: no tag such as B-PER or O in column {tag + 1}."
            )
        if is_token(row) and len(row.cells) <= max(word, counter or 0):
            raise UserError(f"{name}, line {row.line}: fewer columns than the header has.")
        is_word = is_token(row) and row.cells[word] != "-DOCSTART-"
        # A table with no blank lines numbers its sentences, on every row or on the first of each.
        moved_on = (
            is_word
            and sentence
            and counter is not None
            and row.cells[counter] not in ("", sentence[0].cells[counter])
        )
        if sentence and (moved_on or not is_word):
            yield _sentence([(r.cells[word], r.cells[tag]) for r in sentence], separator)
            sentence = []
        if is_word and row.cells[word]:
            sentence.append(row)


def _with_whole_tokens(name: object, rows: list[_Row]) -> list[_Row]:
    """Where spaces part the columns, a token that holds a space makes its row too wide."""
    tokens = [row for row in rows if any(map(_TAG.fullmatch, row.cells[1:]))]
    widths = Counter(len(row.cells) for row in tokens)
    if len(widths) < 2:
        return rows
    width = max(sorted(widths), key=widths.__getitem__)
    is_numbered = all(row.cells[0].isdigit() for row in tokens)
    for line, cells in tokens:
        surplus, is_remark = len(cells) - width, cells[0] in ("#", "-DOCSTART-")
        if surplus < 0 and not is_remark:
            raise UserError(f"{name}, line {line}: {len(cells)} columns, where most have {width}.")
        if surplus > 0 and not is_remark:
            token = slice(is_numbered, is_numbered + surplus + 1)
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
