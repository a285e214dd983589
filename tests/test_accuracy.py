"""`ne_accuracy`, on references whose names are marked here with brackets."""

import csv
import re

import pytest

import neint
from neint.evaluation.accuracy import Accuracy
from neint.evaluation.testset import Output, TestData
from neint.files.lines import write_lines
from neint.languages import Pair
from neint.text.sentence import Sentence, Span


def marked(line):
    """`[Ann PER] left` as a tagged sentence."""
    text, spans = "", []
    for plain, name, type in re.findall(r"([^\[]*)(?:\[(.+?) (PER|LOC|ORG)\])?", line):
        text += plain + name
        spans += [Span(len(text) - len(name), len(text), type)] * bool(name)
    return Sentence(text, tuple(spans))


def judge(pair, source, reference, output):
    data = TestData("", Pair.parse(pair), [[marked(reference)]], source=[marked(source)])
    return Accuracy(data, lambda *_: None).judge(Output([marked(output)], is_tagged=True))[0]


@pytest.mark.parametrize(
    ("pair", "source", "reference", "output"),
    [
        ("en-ru", "to Moscow", "в [Москву LOC]", "в Москве"),
        ("en-de", "the [White House LOC]", "das [Weiße Haus LOC]", "im Weißen Haus"),
        ("de-en", "bei O'Dwyer", "at [O'Dwyer PER]'s", "at O’DWYER’s"),
        ("de-en", "in den USA", "in [the United States LOC]", "in the U.S."),
        ("de-en", "die [WHO ORG]", "[the World Health Organization ORG]", "the [WHO ORG]"),
        ("de-en", "Angela Merkel kam", "[Angela Merkel PER] came", "Chancellor [Merkel PER] came"),
        ("de-en", "nach Kiew", "to [Kyiv LOC]", "to [Kiev LOC]"),
        (
            "de-en",
            "das [Außenministerium ORG]",
            "[Ministry of Foreign Affairs ORG]",
            "Foreign Ministry",
        ),
        ("ru-en", "Зеленский", "[Zelenskyy PER]", "Zelensky"),
        ("en-de", "with [Ramaphosa PER]", "mit [Rampaphosa PER]", "mit Ramaphosa"),
        ("en-zh", "Olaf Scholz came", "[奥拉夫·朔尔茨 PER]来了", "朔爾茨来了"),
    ],
)
def test_another_right_form_is_a_hit(pair, source, reference, output):
    (verdict,) = judge(pair, source, reference, output)
    assert verdict.place is not None


@pytest.mark.parametrize(
    ("pair", "source", "reference", "output", "written"),
    [
        ("de-en", "nach Niger", "to [Niger LOC]", "to [Nigeria LOC]", "Nigeria"),
        ("de-en", "in Südkorea", "in [South Korea LOC]", "in [North Korea LOC]", "North Korea"),
        ("de-en", "in Guinea", "in [Guinea LOC]", "in [Papua New Guinea LOC]", "Papua New Guinea"),
        ("de-en", "in Dublin", "in [Dublin LOC]", "in [Lublin LOC]", "Lublin"),
        ("de-en", "Paul kam", "[Paul PER] came", "[Paula PER] came", "Paula"),
        ("de-en", "Michael Smith", "[Michael Smith PER]", "[Peter Smith PER]", "Peter Smith"),
        ("en-de", "to Munich", "nach [München LOC]", "nach [Munich LOC]", "Munich"),
        ("en-de", "to Rome", "nach [Rom LOC]", "nach [Rome LOC]", "Rome"),
        ("en-de", "to Italy", "nach [Italien LOC]", "nach [Italy LOC]", "Italy"),
        ("zh-en", "[丘奇曼 PER]来了", "[Churchman PER] came", "[Qiuqiman PER] came", "Qiuqiman"),
        ("en-zh", "in Rome", "在[罗马 LOC]", "在[罗马尼亚 LOC]", "罗马尼亚"),
        ("de-en", "Merkel kam", "[Merkel PER] came", "someone came", None),
    ],
)
def test_another_name_is_a_miss(pair, source, reference, output, written):
    (verdict,) = judge(pair, source, reference, output)
    assert verdict.place is None
    assert (verdict.written and verdict.written.text) == written


def test_only_the_names_that_the_source_has_count():
    verdicts = judge("de-en", "Sie flog nach Rom", "[Merkel PER] flew to [Rome LOC]", "She flew")
    assert [(one.name, one.source.text) for one in verdicts] == [("Rome", "Rom")]


def test_the_sources_tagger_alone_is_enough():
    (verdict,) = judge("en-hi", "Then [Clinton PER] left", "फिर क्लिंटन चले गए", "फिर वे चले गए")
    assert (verdict.name, verdict.place) == ("क्लिंटन", None)


@pytest.mark.languages
def test_evaluate_leads_with_it_and_gives_its_misses(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("src", ["Merkel flog nach Niger.", "Sie liebt die USA."])
    write_lines("ref", ["Merkel flew to Niger.", "She loves the United States."])
    write_lines("literal", ["Merkel flew to Nigeria.", "She loves the United States."])
    write_lines("free", ["Merkel flew to Niger.", "She loves the US."])
    report = neint.evaluate(["literal", "free"], pair="de-en", source="src", reference="ref")
    literal, free = report.results.systems
    assert literal.ne_match["all"] > free.ne_match["all"]
    assert (round(literal.ne_accuracy["all"]), free.ne_accuracy["all"]) == (67, 100)
    assert report.results.tests[0].ranking.order == ["free", "literal"]
    assert report.misses == [("literal", 1, "Niger", "Niger", "LOC", "Nigeria")]

    flags = "--pair", "de-en", "--source", "src", "--reference", "ref", "--misses", "m.csv"
    shown = cli("evaluate", "literal", "free", *flags).stdout
    assert shown.index("ne_accuracy") < shown.index("ne_match")
    (row,) = csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines())
    assert row["written"] == "Nigeria"
