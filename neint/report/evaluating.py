"""Scoring translations that come from anywhere, with no training."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import starmap
from pathlib import Path
from typing import NamedTuple, Self

from ne_translator.engine import Progress, no_progress
from ne_translator.names import NameTable
from neint.evaluation.details import Details, DetailsBuilder
from neint.evaluation.entities import names_of
from neint.evaluation.provenance import environment
from neint.evaluation.subsets import count_names
from neint.evaluation.testset import Output, TestData
from neint.evaluation.texts import Texts, read_texts
from neint.files.checks import Surveyor, check_sentences
from neint.files.given import Lines, Names, as_file, is_path, short_name
from neint.files.lines import StrPath, read_lines
from neint.files.name_lists import digest_of_names, read_names
from neint.files.several import Several, as_files
from neint.languages import Pair
from neint.names.carrying import carry
from neint.names.dictionary import Dictionary
from neint.names.tagging import ToTag, tagging
from neint.ner.choices import PLACES, choose_taggers, tags_any_text
from neint.report import Report
from neint.runtime.errors import UserError
from neint.runtime.garbage import without_collector
from neint.runtime.hardware import DeviceChoice
from neint.text.sentence import Sentence

_WithNames = Callable[[int, Sentence], Sentence]
"""Completes the entities of a translation, which comes after the number of its line."""


@without_collector()
def evaluate(
    outputs: Several,
    *,
    pair: str | None = None,
    reference: Several = (),
    source: Lines | None = None,
    ner: str | None = None,
    second_ner: str | None = None,
    entities: Lines | None = None,
    names: Names | None = None,
    dictionary: Names | None = None,
    train_target: Lines | None = None,
    encoding: str = "utf-8",
    device: DeviceChoice = "auto",
    progress: Progress = no_progress,
) -> Report:
    """Score output files on names and BLEU. The first is the baseline of the others.

    With gold `entities`, or XC-Translate's references, no tagger runs unless `ner` names one.
    `names` lists accepted variants, and `train_target` splits accuracy by training frequency.
    """
    from neint.evaluation.scorer import Scorer

    paths, reference_paths = as_files(outputs, "output"), as_files(reference, "reference")
    source = None if source is None else as_file(source, "source")
    entities = None if entities is None else as_file(entities, "entities")
    if not paths or not (reference_paths or entities or dictionary):
        raise UserError(
            "Give outputs, and --reference, --entities or --dictionary to score them by."
        )
    texts = read_texts(paths, reference_paths, source, entities, pair, encoding)
    lists = _Lists.read(names, dictionary, texts, encoding)
    digests = texts.digests | lists.digests
    taggers = _Taggers.choose(texts, ner, second_ner)

    # Each text is used as soon as it is tagged, while the workers go on with the next.
    with tagging(taggers.to_tag(texts), progress, device) as tagged:
        tagged_source, marked, second, *translations, copied = tagged
        sources = list(tagged_source)
        with_names = _carrying(sources, taggers, texts.pair)
        references = _references(marked, texts, with_names)
        frequencies = None
        if train_target is not None:
            frequencies, digest = _count_in_training(train_target, references, texts.pair, encoding)
            digests |= digest
        data = TestData(
            name=texts.name,
            pair=texts.pair,
            references=references,
            tagger="gold" if texts.gold else taggers.reference,
            second_opinion=_by_line(second, texts) if taggers.second else None,
            source=sources,
            source_is_tagged=bool(taggers.source),
            variants=lists.variants,
            dictionary=lists.dictionary,
            mentions=texts.mentions,
            frequencies=frequencies,
        )
        scorer, is_tagged = Scorer(data), bool(taggers.output)
        for name, sentences in zip(_system_names(outputs, paths), translations, strict=True):
            scorer.add(name, Output(list(starmap(with_names, enumerate(sentences))), is_tagged))
        if texts.source:
            scorer.add_floor(Output(list(copied), is_tagged))
    results = scorer.results()
    results.run = {"data": digests} | environment()
    return Report(results, [scorer.details()], inputs=[Path(path).absolute() for path in digests])


def details_of(
    outputs: Several,
    *,
    source: Lines,
    pair: str | None = None,
    reference: Several = (),
    ner: str | None = None,
    encoding: str = "utf-8",
) -> tuple[Details, Pair]:
    """The lines of some outputs beside their tagged source. A reference also judges them."""
    if reference:
        report = evaluate(
            outputs, pair=pair, reference=reference, source=source, ner=ner, encoding=encoding
        )
        return report.details[0], Pair.parse(report.results.pair)
    paths = as_files(outputs, "output")
    texts = read_texts(paths, [], as_file(source, "source"), None, pair, encoding)
    language = texts.pair.source
    tagger = choose_taggers(ner, texts.pair)[language]
    with tagging([ToTag(tagger, language, texts.source)]) as (tagged,):
        builder = DetailsBuilder(
            TestData(texts.name, texts.pair, [()] * len(texts.source), source=list(tagged))
        )
    for name, lines in zip(_system_names(outputs, paths), texts.outputs, strict=True):
        builder.add(name, Output(list(map(Sentence, lines)), is_tagged=False), None, None, None)
    return builder.build(), texts.pair


class _Lists(NamedTuple):
    """The user's accepted variants and dictionary."""

    variants: NameTable
    dictionary: Dictionary
    digests: dict[str, str]

    @classmethod
    def read(
        cls, names: Names | None, dictionary: Names | None, texts: Texts, encoding: str
    ) -> Self:
        if dictionary and not texts.source:
            raise UserError("--dictionary needs --source, to find the names that should be obeyed.")
        variants = read_names(names, texts.pair, encoding=encoding) if names else []
        obeyed = Dictionary.read(dictionary, texts.pair, encoding)
        digests = {}
        if names:
            digests[str(names) if is_path(names) else "<names>"] = digest_of_names(variants)
        if dictionary:
            digests[str(dictionary) if is_path(dictionary) else "<dictionary>"] = obeyed.digest
        return cls(NameTable(variants), obeyed, digests)


class _Taggers(NamedTuple):
    """What tags each kind of text, if anything does."""

    reference: str | None
    second: str | None
    source: str | None
    output: str | None

    @classmethod
    def choose(cls, texts: Texts, ner: str | None, second_ner: str | None) -> Self:
        is_marked = texts.gold or texts.mentions
        chosen = (
            choose_taggers(ner, texts.pair)
            if any(texts.references) and (ner or not is_marked)
            else {}
        )
        target = chosen.get(texts.pair.target)
        return cls(
            # Gold entities are for the first reference alone.
            reference=None if texts.gold and len(texts.references[0]) == 1 else target,
            second=choose_taggers(second_ner, texts.pair[1:], fill=False).get(texts.pair.target),
            source=chosen.get(texts.pair.source) if texts.source else None,
            output=target if target and tags_any_text(target) else None,
        )

    def to_tag(self, texts: Texts) -> list[ToTag]:
        """In the order of use. The last is the source read as an output, which is the floor."""
        ours, theirs = texts.pair
        references = [text for line in texts.references for text in line]
        return [
            ToTag(self.source, ours, texts.source),
            ToTag(self.reference, theirs, references),
            ToTag(self.second, theirs, references),
            *(ToTag(self.output, theirs, lines) for lines in texts.outputs),
            ToTag(self.output, theirs, texts.source),
        ]


def _carrying(sources: Sequence[Sentence], taggers: _Taggers, pair: Pair) -> _WithNames:
    """A language with no trained tagger also takes the words that sound like the source's names."""
    if sources and taggers.output == PLACES:
        return lambda line, sentence: carry(sources[line], sentence, pair)
    return lambda _, sentence: sentence


def _references(
    tagged: Iterator[Sentence], texts: Texts, with_names: _WithNames
) -> list[list[Sentence]]:
    """By line. Gold entities replace the tagger's in the first reference."""
    references = [
        [with_names(number, one) for one in line]
        for number, line in enumerate(_by_line(tagged, texts))
    ]
    if texts.gold:
        return [[gold, *line[1:]] for gold, line in zip(texts.gold, references, strict=True)]
    return references


def _count_in_training(
    train_target: Lines, references: Sequence[Sequence[Sentence]], pair: Pair, encoding: str
) -> tuple[dict[str, int], dict[str, str]]:
    """How often the file has each name of the references, and its digest by its path."""
    names = {name for line in references for one in line for name, _ in names_of(one)}
    file = as_file(train_target, "train_target")
    lines = Surveyor(file, read_lines(file, encoding))
    frequencies = count_names(names, lines, pair.target)
    check_sentences(surveyed := lines.finish(), pair.target)
    return frequencies, {surveyed.name: surveyed.digest}


def _by_line(sentences: Iterator[Sentence], texts: Texts) -> list[list[Sentence]]:
    return [[next(sentences) for _ in line] for line in texts.references]


def _system_names(given: Several, paths: Sequence[StrPath]) -> list[str]:
    """Each file's name, or its path where names repeat, or its number too where paths do."""
    if isinstance(given, Mapping):
        return list(given)
    for names in (list(map(short_name, paths)), list(map(str, paths))):
        if len(set(names)) == len(paths):
            return names
    return [f"{Path(path).name} ({number})" for number, path in enumerate(paths, 1)]
