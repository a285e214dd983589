"""Measures taggers on gold files (the thesis's chapter 5), and corpora by entities (4.3.2)."""

import time
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from neint.files.annotations import is_json_lines, read_annotations
from neint.files.checks import check_sentences, survey
from neint.files.lines import load_lines
from neint.files.several import Several, as_files
from neint.languages import parse_language
from neint.names.tagging import TaggerOf, ToTag, tagging
from neint.ner import device_for
from neint.ner.choices import choose_taggers, split_choices
from neint.runtime.hardware import DeviceChoice
from neint.text.sentence import ENTITY_TYPES, Sentence
from neint.text.words import WORD


class TaggerScores(NamedTuple):
    """Percentages, on exact spans of the right type. Other classes than the three are ignored."""

    ner: str
    file: str
    precision: float | None
    recall: float | None
    f1: float | None
    sentences_per_second: float


class CorpusStatistics(NamedTuple):
    file: str
    sentences: int
    tokens: int
    entities: dict[str, int]
    """Under `all`, `PER`, `LOC` and `ORG`."""
    sentences_with_entities: int
    sentences_with_only_other_classes: int
    sentences_without_entities: int


def evaluate_taggers(
    gold: Several,
    *,
    lang: str,
    ner: str | None = None,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> list[TaggerScores]:
    """Score each tagger that `ner` lists on each gold file."""
    language = parse_language(lang)
    separator = language.separator
    choices: list[str | None] = [name for _, name in split_choices(ner)] or [None]
    taggers = [choose_taggers(name, [language])[language] for name in choices]
    files = {path: read_annotations(path, separator, encoding) for path in as_files(gold, "gold")}
    for path, sentences in files.items():
        check_sentences(survey(path, (sentence.text for sentence in sentences)), language)
    found: list[TaggerScores] = []
    for (path, sentences), name in product(files.items(), taggers):
        progress(len(found), len(files) * len(taggers))
        # A file of columns comes with its tokens. Chinese is left to the tagger's own segmenter.
        tokenized = bool(separator) and not is_json_lines(path, encoding)
        tagger = TaggerOf(name, language, tokenized=tokenized, device=device_for([name]))
        started = time.perf_counter()
        tagged = list(tagger.tag(sentence.text for sentence in sentences))
        speed = len(tagged) / (time.perf_counter() - started)
        right = sum(
            len({*a.entities} & {*b.entities}) for a, b in zip(tagged, sentences, strict=True)
        )
        proposed, wanted = (sum(len(one.entities) for one in side) for side in (tagged, sentences))
        rates = (
            100 * right / n if n else None for n in (proposed, wanted, (proposed + wanted) / 2)
        )
        found.append(TaggerScores._make([name, str(path), *rates, speed]))
    return found


def corpus_statistics(
    files: Several,
    *,
    lang: str,
    ner: str | None = None,
    encoding: str = "utf-8",
    device: DeviceChoice = "auto",
    progress: Progress = no_progress,
) -> list[CorpusStatistics]:
    """Count each file's tokens and entities, and its sentences with and without them."""
    language = parse_language(lang)
    tagger = choose_taggers(ner, [language])[language]
    files = as_files(files, "text")
    texts = [list(filter(str.strip, load_lines(path, encoding))) for path in files]
    for path, lines in zip(files, texts, strict=True):
        check_sentences(survey(path, lines), language)
    with tagging([ToTag(tagger, language, lines) for lines in texts], progress, device) as tagged:
        return list(map(_count, map(str, files), tagged))


def _count(file: str, sentences: Iterable[Sentence]) -> CorpusStatistics:
    tokens, types, kinds = 0, Counter[str](), Counter[str]()
    for text, entities, others, _ in sentences:
        tokens += len(WORD.findall(text))
        types.update(entity.type for entity in entities)
        kinds["with" if entities else "other" if others else "without"] += 1
    by_type: dict[str, int] = {"all": types.total(), **{type: types[type] for type in ENTITY_TYPES}}
    return CorpusStatistics(
        file, kinds.total(), tokens, by_type, kinds["with"], kinds["other"], kinds["without"]
    )
