"""The tables of the commands that compare no translations."""

from collections.abc import Mapping, Sequence

from neint.evaluation.human import HumanScores
from neint.evaluation.taggers import CorpusStatistics, TaggerScores
from neint.report.table import Table, number
from neint.text.sentence import ENTITY_TYPES


def review_table(scores: Sequence[HumanScores]) -> Table:
    rows = [
        [
            one.name,
            *map(number, (*one.ne_match.values(), one.automatic, one.agreement)),
            number(one.kappa, 2),
        ]
        for one in scores
    ]
    return Table(
        f"Human evaluation: {scores[0].entities:,} source entities judged for every system",
        ["System", "Human ne_match", *ENTITY_TYPES, "Automatic", "Agreement", "Kappa"],
        [rows],
        [
            "The automatic score is on the same sentences. Agreement and Cohen's kappa are on the "
            f"{scores[0].compared:,} entities that word links tie to a name in the reference."
        ],
    )


def tagger_table(scores: Sequence[TaggerScores]) -> Table:
    rows = [
        [
            f"{one.ner} on {one.file}",
            *map(number, (one.precision, one.recall, one.f1)),
            f"{one.sentences_per_second:,.0f}",
        ]
        for one in scores
    ]
    header = ["Tagger", "Precision", "Recall", "F1", "Sentences/s"]
    return Table("Exact spans of PER, LOC and ORG", header, [rows], [])


def statistics_table(files: Sequence[CorpusStatistics]) -> Table:
    def column(one: CorpusStatistics) -> dict[str, str]:
        def share(count: int, of: int) -> str:
            return f"{count:,} ({count / max(of, 1):.1%})"

        return {
            "Tokens": f"{one.tokens:,}",
            "Entities (per token)": share(one.entities["all"], one.tokens),
            **{
                f"  {type}": share(one.entities[type], one.entities["all"]) for type in ENTITY_TYPES
            },
            "Sentences": f"{one.sentences:,}",
            "  with entities": share(one.sentences_with_entities, one.sentences),
            "  with only other classes": share(
                one.sentences_with_only_other_classes, one.sentences
            ),
            "  without": share(one.sentences_without_entities, one.sentences),
        }

    columns = list(map(column, files))
    rows = [[label, *(one[label] for one in columns)] for label in columns[0]]
    return Table("Corpus statistics", ["", *(one.file for one in files)], [rows], [])


def alignment_table(counts: Mapping[str, Mapping[str, int]]) -> Table:
    rows = [
        [label, *(f"{by_type[type]:,}" for type in ENTITY_TYPES)]
        for label, by_type in counts.items()
    ]
    return Table("Entity alignment", ["", *ENTITY_TYPES], [rows], [])
