import json
from itertools import product

import pytest

from ne_translator import metrics
from ne_translator.names import Name, NameTable
from ne_translator.spelling import hold_out
from ne_translator.translator import Candidate, NameTranslator
from ne_translator.units import target_units
from neint.files.name_lists import save_names


class Spelling:
    def candidates(self, names, *, nbest, progress):
        return [["Spelled", "Spelt"][:nbest] for _ in names]


def test_tables_are_looked_up_in_order_before_the_model():
    tables = {
        "dictionary": NameTable([Name("乔丹", "Jordan")]),
        "lexicon": NameTable(
            [
                Name("乔丹", "Qiaodan"),
                Name("江南", "Jiangnan", "LOC"),
                Name("江南", "Jiang Nan", "PER"),
            ]
        ),
    }
    translator = NameTranslator(tables, Spelling(), lambda name: not name.isascii())
    asked = [("乔丹", "PER"), ("江南", "PER"), ("江南", "ORG"), ("某某", "PER"), ("NBA", "ORG")]
    assert [found for (found,) in translator.translate(asked)] == [
        Candidate("Jordan", "dictionary"),
        Candidate("Jiang Nan", "lexicon"),
        Candidate("Jiangnan", "lexicon"),
        Candidate("Spelled", "model"),
        Candidate("NBA", "copy"),
    ]
    (three,) = translator.translate([("乔丹", None)], nbest=3)
    assert [one.text for one in three] == ["Jordan", "Qiaodan", "Spelled"]


def test_look_up_ignores_how_a_name_was_typed():
    table = NameTable([Name("Zoë", "佐伊"), Name("约翰·史密斯", "John Smith")])
    assert table.variants("Zoe\u0308")[0].target == "佐伊"
    assert table.variants("约翰•史密斯")[0].target == "John Smith"


def test_news_metrics():
    gold = [Name("a", "Anna", "PER"), Name("a", "Ana", "PER"), Name("b", "abcd", "LOC")]
    scores = metrics.score(gold, {"a": ["ANA"], "b": ["axcdef", "abcd"]})
    assert scores["accuracy"] == {"all": 50, "PER": 100, "LOC": 0, "ORG": None}
    assert scores["mean_f"] == pytest.approx((100 + 60) / 2)
    assert scores["mrr"] == 75


def test_held_out_names_keep_their_variants_together():
    names = [Name(str(source), variant) for source in range(100) for variant in "ab"]
    train, dev = hold_out(names)
    assert len(dev) == 10
    assert not {name.source for name in train} & {name.source for name in dev}


def test_subword_units_spell_the_name():
    names = [Name("x", target) for target in ["New York", "New Delhi", "Newark"] * 9]
    cut = target_units(names, "subword")
    assert ["".join(units).strip() for units in cut] == [name.target for name in names]
    assert len(cut[0]) < len("New York")


def test_train_translate_and_evaluate(tmp_path, cli):
    sounds = dict(
        zip("巴卡达拉马纳萨塔", ["ba", "ka", "da", "la", "ma", "na", "sa", "ta"], strict=True)
    )
    names = [
        Name("".join(chars), "".join(map(sounds.get, chars)).title(), "PER")
        for length in (2, 3)
        for chars in product(sounds, repeat=length)
    ]
    test = names[5::12]
    save_names(tmp_path / "train.tsv", [name for name in names if name not in test])
    save_names(tmp_path / "test.tsv", test)
    save_names(tmp_path / "dictionary.tsv", [Name("巴卡", "Barker")])
    model = tmp_path / "model"
    train = ["ne-translator", "train", tmp_path / "train.tsv", "--pair", "zh-en", "--out", model]
    assert "0 LOC names" in cli(*train, "--types", "loc", status=2).stderr
    cli(*train, "--updates", 200)
    assert "in use" in cli(*train, status=2).stderr

    scores = json.loads(
        cli("ne-translator", "evaluate", model, tmp_path / "test.tsv", "--json").stdout
    )
    assert scores["accuracy"]["all"] > 80
    assert "MRR" in cli("ne-translator", "evaluate", model, tmp_path / "test.tsv").stdout
    flags = ["--nbest", 2, "--dictionary", tmp_path / "dictionary.tsv"]
    lines = cli("ne-translator", "translate", model, *flags, input="巴卡\n\nNBA\n").stdout
    assert lines == "Barker\tBaka\n\nNBA\n"
