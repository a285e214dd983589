"""Scoring translations that come from anywhere, with no training."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from ne_translator.names import NameTable
from neint.corpus.annotations import read_annotations, transfer, unspaced
from neint.corpus.checks import check_direction, check_language, check_lengths, survey
from neint.corpus.entity_mt import has_key, parse_test_set
from neint.corpus.lines import StrPath, read_lines
from neint.corpus.names import read_names
from neint.errors import UserError
from neint.evaluation.entities import names_of
from neint.evaluation.subsets import count_names
from neint.evaluation.testset import Output, TestData
from neint.ner.names import choose_taggers, tags_any_text
from neint.ner.parallel import tagging
from neint.report import Report
from neint.text.languages import Pair, word_separator
from neint.text.sentence import Sentence

Paths = StrPath | Sequence[StrPath]


class _Texts(NamedTuple):
    """The files of an evaluation, read and lined up."""

    name: str
    pair: Pair
    outputs: list[list[str]]
    references: list[list[str]]
    """By line."""
    source: list[str] | None
    mentions: list[list[str]] | None = None


def evaluate(
    outputs: Paths,
    *,
    pair: str | None = None,
    reference: Paths = (),
    source: StrPath | None = None,
    ner: str | None = None,
    second_ner: str | None = None,
    entities: StrPath | None = None,
    names: StrPath | None = None,
    dictionary: StrPath | None = None,
    train_target: StrPath | None = None,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> Report:
    """Score output files on names and BLEU. The first is the baseline of the others.

    With gold `entities`, or XC-Translate's references, no tagger runs unless `ner` names one.
    `names` lists accepted variants, and `train_target` splits accuracy by training frequency.
    """
    from neint.evaluation.scorer import Scorer

    paths, reference_paths = _listed(outputs), _listed(reference)
    if not paths or not (reference_paths or entities or dictionary):
        raise UserError(
            "Give outputs, and --reference, --entities or --dictionary to score them by."
        )
    texts, gold = _read(paths, reference_paths, source, entities, pair, encoding)
    if dictionary and texts.source is None:
        raise UserError("--dictionary needs --source, to find the names that should be obeyed.")
    variants, ordered = (
        NameTable(
            read_names(path, texts.pair, encoding=encoding, is_dictionary=is_dictionary)
            if path
            else ()
        )
        for path, is_dictionary in ((names, False), (dictionary, True))
    )
    has_references = any(texts.references)
    taggers = (
        choose_taggers(ner, texts.pair)
        if has_references and (ner or not (gold or texts.mentions))
        else {}
    )
    tagger = taggers.get(texts.pair.target)
    for_outputs = tagger if tagger and tags_any_text(tagger) else None
    second = second_ner and choose_taggers(second_ner, texts.pair[1:])[texts.pair.target]
    flat = [text for line in texts.references for text in line]
    wanted = [
        (None if gold else tagger, flat),
        (second, flat),
        (taggers.get(texts.pair.source), texts.source or []),
        *((for_outputs, lines) for lines in (*texts.outputs, texts.source or [])),
    ]

    def by_line(sentences: Iterator[Sentence]) -> list[list[Sentence]]:
        return [[next(sentences) for _ in line] for line in texts.references]

    with tagging([(name, lines) for name, lines in wanted if name and lines]) as started:
        marked, again, tagged_source, *tagged, copied = (
            started.pop(0) if name and lines else map(Sentence, lines) for name, lines in wanted
        )
        references = by_line(marked)
        if gold:
            references = [[first, *line[1:]] for first, line in zip(gold, references, strict=True)]
        frequencies = None
        if train_target:
            known = {name for line in references for one in line for name, _ in names_of(one)}
            frequencies = count_names(known, read_lines(train_target, encoding))
        scorer = Scorer(
            TestData(
                name=texts.name,
                pair=texts.pair,
                references=references,
                tagger="gold" if gold else tagger,
                source=list(tagged_source) or None,
                source_is_tagged=bool(taggers),
                variants=variants,
                dictionary=ordered,
                mentions=texts.mentions,
                frequencies=frequencies,
                second_opinion=by_line(again) if second else None,
            )
        )
        for done, (name, sentences) in enumerate(zip(_system_names(paths), tagged, strict=True)):
            progress(done, len(paths))
            scorer.add(name, Output(list(sentences), is_tagged=bool(for_outputs)))
        if texts.source:
            scorer.add_floor(Output(list(copied), is_tagged=bool(for_outputs)))
    return Report(scorer.results(), [scorer.details()])


def _listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)


def _system_names(paths: Sequence[StrPath]) -> list[str]:
    """Each file's name, or its path where names repeat, or its number too where paths do."""
    for names in ([Path(path).name for path in paths], list(map(str, paths))):
        if len(set(names)) == len(paths):
            return names
    return [f"{Path(path).name} ({number})" for number, path in enumerate(paths, 1)]


def _read(
    outputs: Sequence[StrPath],
    references: Sequence[StrPath],
    source: StrPath | None,
    entities: StrPath | None,
    pair: str | None,
    encoding: str,
) -> tuple[_Texts, list[Sentence] | None]:
    paths = [*outputs, *references, *([source] if source else [])]
    files = {path: list(read_lines(path, encoding)) for path in dict.fromkeys(paths)}
    name = Path(next(iter(references), None) or entities or source or "test").name
    if references and has_key(files[references[0]], "targets"):
        if len(references) > 1 or source or entities:
            raise UserError(f"{references[0]} holds its own sources and references. Give it alone.")
        test = parse_test_set(references[0], files[references[0]])
        first = test.references[0]
        return _Texts(
            name,
            Pair.parse(pair or f"{first.source_locale}-{first.target_locale}"),
            [test.outputs(path, files[path]) for path in outputs],
            [[target.translation for target in one.targets] for one in test.references],
            [one.source for one in test.references],
            [
                [target.mention for target in one.targets if target.mention]
                for one in test.references
            ],
        ), None

    if pair is None:
        raise UserError("Say which languages these are, as in --pair en-de.")
    languages = Pair.parse(pair)
    surveys = {path: survey(path, lines) for path, lines in files.items()}
    for path in paths:
        check_lengths(surveys[paths[-1]], surveys[path])
    if not (count := surveys[paths[0]].lines):
        raise UserError(f"{paths[0]} is empty.")
    for path in references:
        if source:
            check_direction(surveys[source], surveys[path], languages)
        check_language(surveys[path], languages.target)
    by_line = [[files[path][line] for path in references] for line in range(count)]
    gold = _gold(entities, by_line, languages.target, encoding) if entities else None
    if gold and not references:
        by_line = [[sentence.text] for sentence in gold]
    lines = [files[path] for path in outputs]
    return _Texts(name, languages, lines, by_line, files[source] if source else None), gold


def _gold(
    path: StrPath, references: Sequence[Sequence[str]], language: str, encoding: str
) -> list[Sentence]:
    """The annotations, on the first reference's own lines if there is one."""
    marked = read_annotations(path, word_separator(language), encoding)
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
