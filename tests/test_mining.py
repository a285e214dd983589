"""The lexicon that `neint align` mines is one that a translator can use as a dictionary."""

import csv
from xml.sax.saxutils import escape

import pytest

from aligner.lexicon import LexiconEntry, NamePair
from neint.files.lines import read_lines
from neint.languages import Pair
from neint.names.base_forms import in_base_form
from neint.names.dictionary import Dictionary
from neint.names.vetting import vetted


@pytest.mark.parametrize(
    ("pair", "type", "written", "listed"),
    [
        ("en-de", "LOC", "Bavaria|Bayerns", "Bavaria|Bayern"),
        ("en-de", "LOC", "the US|Vereinigten Staaten", "US|Vereinigte Staaten"),
        ("en-de", "LOC", "Prague|Prager", "Prague|Prag"),
        ("en-de", "LOC", "Indian Ocean|Indischen Ozean", "Indian Ocean|"),
        ("en-de", "ORG", "the Guardian|The Guardian", "Guardian|Guardian"),
        ("en-de", "PER", "Mr Haarder|Herrn Haarder", "Haarder|Haarder"),
        ("en-uk", "LOC", "Kyiv|Києві", "Kyiv|Київ"),
        ("en-uk", "PER", "Okafor|Окафором", "Okafor|Окафор"),
        ("en-ru", "PER", "Frazetta|Фрацетты", "Frazetta|Фрацетта"),
        ("en-ru", "PER", "Rishi Sunak|Риши Сунака", "Rishi Sunak|Риши Сунак"),
        ("en-ru", "PER", "Alexandra|Александра", "Alexandra|Александра"),
        ("en-ru", "PER", "Alexander|Александра", "Alexander|Александр"),
        ("en-ru", "PER", "Tony|Тони", "Tony|Тони"),
        ("en-ru", "LOC", "Moscow|Москве", "Moscow|Москва"),
        ("en-ru", "LOC", "Irkutsk|Иркутской", "Irkutsk|"),
        ("en-fi", "PER", "Okafor|Okaforin", "Okafor|Okafor"),
    ],
)  # fmt: skip
def test_names_are_listed_in_their_base_form(pair, type, written, listed):
    names = [NamePair(*written.split("|"), type)]
    (found,) = in_base_form(names, [], ["Prag ist Prag."], Pair.parse(pair))
    assert f"{found.source}|{found.target}" == listed


@pytest.mark.parametrize(
    ("pair", "entry", "is_kept"),
    [
        ("en-de", ("Munich", "München", "LOC", 3, 1), True),
        ("en-de", ("Prague", "Prag", "LOC", 3, 1), True),
        ("en-de", ("Bulgaria", "Bulgarien", "LOC", 1, 1), True),
        ("en-de", ("Kirsty Young", "Kristy Young", "PER", 1, 1), False),
        ("en-de", ("Paypal", "PayPal", "ORG", 5, 1), False),
        ("en-de", ("Metropolitan Police", "Metropolitan Polizei", "ORG", 1, 1), False),
        ("en-de", ("Church", "Kirche", "ORG", 3, 1), False),
        ("zh-en", ("张霄", "Zhang Xiao", "PER", 1, 1), True),
        ("zh-en", ("张霄说", "Zhang Xiao", "PER", 1, 1), False),
        ("en-ru", ("ITV", "Мистер Бейтс", "ORG", 1, 1), False),
    ],
)
def test_slips_and_ordinary_words_are_left_out(pair, entry, is_kept):
    entries = [LexiconEntry(*entry)]
    kept = vetted(entries, [f"{entry[0]}, a church"], [entry[1]], Pair.parse(pair))
    assert kept == (entries if is_kept else [])


def test_a_pair_that_the_corpus_mostly_disobeys_is_left_out():
    entries = [LexiconEntry("Ural", "Malawi", "LOC", 3, 1)]
    assert not vetted(entries, ["Ural"] * 10, ["Malawi"] * 3 + ["Ural"] * 7, Pair.parse("en-de"))


def test_a_memory_gives_a_dictionary(corpus, tmp_path, cli):
    sides = [map(escape, read_lines(corpus / f"train.{code}")) for code in ("zh", "en")]
    unit = '<tu><tuv xml:lang="zh"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>'
    units = "\n".join(map(unit.format, *sides))
    memory, names = tmp_path / "memory.tmx", tmp_path / "names.csv"
    memory.write_text(f'<tmx><header srclang="zh"/><body>{units}</body></tmx>', "utf-8")
    cli("align", memory, "--lexicon", names)

    with names.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 300
    assert all(row["source"] in row["example"] and int(row["count"]) for row in rows)
    is_copy = [row["source"] == row["target"] for row in rows]
    assert is_copy == sorted(is_copy)
    dictionary = Dictionary.read(names, Pair.parse("zh-en"))
    assert dictionary.variants(rows[0]["source"])[0].target == rows[0]["target"]
