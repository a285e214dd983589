"""Reads the files of an evaluation, and lines them up."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from neint.files.annotations import json_line, read_annotations, transfer, unspaced
from neint.files.checks import check_direction, check_lengths, check_sentences, survey
from neint.files.documents import holds_translation, is_document, read_document
from neint.files.entity_mt import has_key, parse_test_set
from neint.files.kinds import check_plain
from neint.files.limits import TEST_SET
from neint.files.lines import StrPath, load_lines, name_of
from neint.languages import Language, Pair
from neint.runtime.errors import UserError
from neint.text.sentence import Sentence


class Texts(NamedTuple):
    name: str
    pair: Pair
    outputs: list[list[str]]
    references: list[list[str]]
    """By line."""
    source: list[str]
    """Empty if there is none."""
    digests: dict[str, str]
    """Of each file's text, by its path."""
    gold: list[Sentence] | None = None
    """The first reference with its gold entities."""
    mentions: list[list[str]] | None = None


def read_texts(
    outputs: Sequence[StrPath],
    references: Sequence[StrPath],
    source: StrPath | None,
    entities: StrPath | None,
    pair: str | None,
    encoding: str,
) -> Texts:
    paths = [*outputs, *references, *([source] if source else [])]
    files = {path: _load(path, encoding) for path in dict.fromkeys(paths)}
    if source and is_document(source) and holds_translation(source):
        units = read_document(source, None, encoding).units
        # Under a name of its own, since the same file may be the reference.
        paths[-1] = source = f"{source} (source)"
        files[source] = [unit.source.text for unit in units]
    surveys = {
        path: survey(path, lines)._replace(is_extracted=is_document(path))
        for path, lines in files.items()
    }
    digests = {one.name: one.digest for one in surveys.values()}
    if references and has_key(files[references[0]], "targets"):
        if len(references) > 1 or source or entities:
            raise UserError(f"{references[0]} holds its own sources and references. Give it alone.")
        return _entity_test_set(outputs, references[0], files, digests, pair)
    if pair is None:
        raise UserError("Say which languages these are, as in --pair en-de.")
    languages = Pair.parse(pair)
    for path in paths:
        check_lengths(surveys[paths[-1]], surveys[path])
    if not (count := surveys[paths[0]].lines):
        raise UserError(f"{paths[0]} is empty.")
    for path in references:
        if source:
            check_direction(surveys[source], surveys[path], languages)
        check_sentences(surveys[path], languages.target)
    if source:
        check_sentences(surveys[source], languages.source)

    by_line = [[files[path][line] for path in references] for line in range(count)]
    gold = _gold(entities, by_line, languages.target, encoding) if entities else None
    if gold:
        digests[str(entities)] = survey(entities, map(json_line, gold)).digest
    return Texts(
        name=Path(next(iter(references), None) or entities or source or "test").name,
        pair=languages,
        outputs=[files[path] for path in outputs],
        references=[[sentence.text] for sentence in gold] if gold and not references else by_line,
        source=files[source] if source else [],
        digests=digests,
        gold=gold,
    )


def _load(path: StrPath, encoding: str) -> list[str]:
    """Its lines, or the plain text of each of a document's translations."""
    if is_document(path):
        units = read_document(path, None, encoding).units
        TEST_SET.check(path, lines=len(units))
        return [unit.target.text for unit in units]
    check_plain(name_of(path), lines := load_lines(path, encoding, TEST_SET))
    return lines


def _entity_test_set(
    outputs: Sequence[StrPath],
    path: StrPath,
    files: Mapping[StrPath, list[str]],
    digests: dict[str, str],
    pair: str | None,
) -> Texts:
    test = parse_test_set(path, files[path])
    records = test.references
    return Texts(
        name=Path(path).name,
        pair=Pair.parse(pair or f"{records[0].source_locale}-{records[0].target_locale}"),
        outputs=[test.outputs(output, files[output]) for output in outputs],
        references=[[target.translation for target in one.targets] for one in records],
        source=[one.source for one in records],
        digests=digests,
        mentions=[[target.mention for target in one.targets if target.mention] for one in records],
    )


def _gold(
    path: StrPath, references: Sequence[Sequence[str]], language: Language, encoding: str
) -> list[Sentence]:
    """The annotations, on the first reference's own lines if there is one."""
    marked = read_annotations(path, language.separator, encoding)
    if len(marked) != len(references):
        raise UserError(
            f"{path} has {len(marked):,} sentences but the outputs have {len(references):,}."
        )
    gold = []
    for number, (sentence, line) in enumerate(zip(marked, references, strict=True), 1):
        if line and unspaced(line[0]) != unspaced(sentence.text):
            raise UserError(
                f"Sentence {number} of {path} is not line {number} of the first reference."
            )
        gold.append(transfer(sentence, line[0]) if line else sentence)
    return gold
