import csv
import json
import subprocess
import sys

import pytest

import neint
from neint.evaluation.causes import explain_misses, most_missed
from neint.evaluation.entities import Strictly
from neint.evaluation.judge import Verdict
from neint.evaluation.scorer import Scorer
from neint.evaluation.subsets import count_names, random300
from neint.evaluation.testset import Output, TestData
from neint.files.lines import read_lines, write_lines
from neint.languages import Pair, parse_language
from neint.methods.base import NameTrace
from neint.names.pairing import Counterpart
from neint.report.terminal import print_results
from neint.report.verdict import verdict
from neint.text.sentence import Place, Sentence, Span


@pytest.mark.parametrize(
    ("language", "names", "text", "found"),
    [
        ("en", ["Li"], "Likely not", [False]),
        ("en", ["York", "New York"], "In New York", [False, True]),
        ("en", ["Li", "Li"], "Li spoke", [True, False]),
        (
            "en",
            ["the United States", "Obama's", "Jones'"],
            "United States, Obama, Jones",
            [True] * 3,
        ),
        ("de", ["der EU"], "die EU-Kommission", [True]),
        ("es", ["Los Angeles", "la ONU"], "Angeles y ONU", [False, True]),
        ("zh", ["法国", "NBA"], "在法国看NBA比赛", [True, True]),
    ],
)
def test_the_strict_rule(language, names, text, found):
    places = Strictly(names, parse_language(language))([[name] for name in names], text)
    assert [at is not None for at in places] == found


def people(text, *names):
    return Sentence(text, tuple(Span(text.index(n), text.index(n) + len(n), "PER") for n in names))


def scorer(*references, **more):
    by_line = list(zip(*references, strict=True))
    return Scorer(TestData("test", Pair.parse("de-en"), by_line, tagger="gold", **more))


def test_the_thesis_rule_finds_a_name_anywhere_in_either_unicode_form():
    reference = people("Li, Zoë and paris", "Li", "Zoë", "paris")
    scores = scorer([reference]).add("x", Output([Sentence("Likely Zoe\u0308 in Paris")], False))
    assert (scores.ne_match["all"], scores.ne_strict["all"]) == pytest.approx((200 / 3, 100 / 3))


REFERENCE = [people(f"Ann wrote letter number {n} today", "Ann") for n in range(40)]


def right_in(lines):
    wrong = [people(one.text.replace("Ann", "Amy"), "Amy") for one in REFERENCE[lines:]]
    return Output(REFERENCE[:lines] + wrong, is_tagged=True)


def test_scores_significance_and_the_verdict():
    scoring = scorer(REFERENCE)
    baseline, same, better = (
        scoring.add(name, right_in(n)) for name, n in zip("abc", (10, 10, 40), strict=True)
    )
    assert (
        baseline.ne_match
        == baseline.ne_precision
        == {"all": 25, "PER": 25, "LOC": None, "ORG": None}
    )
    assert set(same.p.values()) == {1}
    assert max(better.p.values()) < 0.01
    low, high = baseline.intervals["ne_match"]
    assert 10 <= low < 25 < high <= 40
    results = scoring.results()
    assert verdict(results, results.tests[0])[0] == (
        "c gets the most names right: 100.0% against 25.0% for a, "
        "a lead of 75.0 points that is unlikely to be chance (p = 0.001)."
    )


def test_one_line_is_too_few_to_rule_out_chance():
    scoring = scorer(REFERENCE[:1])
    scoring.add("wrong", Output(right_in(0).sentences[:1], is_tagged=True))
    assert set(scoring.add("right", Output(REFERENCE[:1], is_tagged=True)).p.values()) == {1}


def test_a_lead_that_seeds_swamp_could_be_chance():
    scoring = scorer(REFERENCE)
    scoring.add("baseline", {"1": right_in(20), "2": right_in(20), "3": right_in(20)})
    steady = scoring.add("steady", {"1": right_in(26), "2": right_in(26), "3": right_in(26)})
    erratic = scoring.add("erratic", {"1": right_in(40), "2": right_in(35), "3": right_in(6)})
    assert steady.p["ne_match"] < 0.05 < erratic.p["ne_match"]
    assert erratic.ne_match["all"] == pytest.approx(67.5)
    assert erratic.seeds["3"].ne_match["all"] == 15
    assert (steady.spread["ne_match"], erratic.spread["ne_match"]) == pytest.approx(
        (0, 45.9), abs=0.05
    )
    results = scoring.results()
    assert verdict(results, results.tests[0])[-1] == "It is ahead of baseline with 2 of 3 seeds."


def test_the_verdict_says_when_copying_the_source_does_better():
    scoring = scorer(REFERENCE)
    scoring.add("a", right_in(10))
    scoring.add("b", right_in(20))
    scoring.add_floor(right_in(30))
    results = scoring.results()
    assert verdict(results, results.tests[0])[-1].endswith("more of the names still: 75.0%.")


def test_no_entities_give_no_score():
    plain = [Sentence("nothing to see here at all")] * 3
    scores = scorer(plain).add("x", Output(plain, is_tagged=True))
    assert scores.ne_match["all"] is scores.p["ne_match"] is None
    assert scores.bleu == pytest.approx(100)


def test_a_line_is_held_to_its_best_reference_but_not_excused_by_an_empty_one():
    first = [people("Gaddafi spoke", "Gaddafi"), people("Ann left", "Ann")]
    second = [people("Qaddafi spoke", "Qaddafi"), Sentence("She left")]
    scores = scorer(first, second).add("x", Output(second, is_tagged=True))
    assert (scores.ne_match["all"], scores.ne_precision["all"]) == (50, 100)


def test_names_by_training_frequency():
    counts = count_names(
        {"Ann", "Bob", "Cy"}, ["Ann and Anna"] * 10 + ["Bob"], parse_language("en")
    )
    assert counts == {"Ann": 10, "Bob": 1}
    scoring = scorer([people("Ann Bob Cy", "Ann", "Bob", "Cy")], frequencies=counts)
    scores = scoring.add("x", Output([Sentence("Ann Cy")], False))
    assert scores.by_frequency == {"never": 100, "rarely": 0, "often": 100}


def test_random300_draws_up_to_100_lines_a_type():
    types = ["PER"] * 500 + ["LOC"] * 30 + [None] * 50
    source = [Sentence("x", (Span(0, 1, type),) if type else ()) for type in types]
    drawn = random300(source)
    assert [types[line] for line in drawn] == ["PER"] * 100 + ["LOC"] * 30
    assert drawn == random300(source)


def test_each_miss_gets_its_cause():
    def miss(name, type, source="", *, is_sure=False):
        return Verdict(name, type, None, Place(0, len(source), source), is_sure=is_sure)

    verdicts = [
        miss("Ann", "PER", "安"),
        miss("Oslo", "LOC"),
        miss("Bern", "LOC", "伯尔尼", is_sure=True),
        miss("Acme", "ORG", "顶点"),
        miss("Bob", "PER", "鲍勃", is_sure=True),
        miss("Malawi", "LOC"),  # only a word link speaks for its source
    ]
    tags = [
        NameTrace("安", "PER", "An", "model", 1),
        NameTrace("奥斯陆", "LOC", "Oslo", "lexicon", 0),
        NameTrace("鲍勃", "PER", "Bobo", "names", 1),
    ]
    linked = {
        "Ann": Counterpart("安", True),
        "Bern": Counterpart("伯尔尼", False),
        "Acme": Counterpart("顶点", True),
        "Malawi": Counterpart("乌拉尔", True),
    }
    misses = explain_misses([*verdicts, Verdict("Cy", "PER", range(2))], tags, linked)
    assert [(miss.source, miss.cause) for miss in misses] == [
        ("安", "wrong filling from the model"),
        ("奥斯陆", "tag dropped"),
        ("伯尔尼", "not tagged in the source"),
        ("顶点", "tagged, but left as text"),
        ("鲍勃", "wrong filling from the name list"),
        ("", "not tagged in the source"),
    ]
    assert [(miss.name, count) for miss, count in most_missed([*misses, misses[1]])][:2] == [
        ("Oslo", 2),
        ("Ann", 1),
    ]


@pytest.fixture
def files(tmp_path):
    def write(**texts):
        for name, lines in texts.items():
            write_lines(
                tmp_path / name,
                (json.dumps(one) if isinstance(one, dict) else one for one in lines),
            )
        return [tmp_path / name for name in texts]

    return write


def test_gold_entities_and_accepted_variants(files, cli):
    output, reference, source, gold, names = files(
        output=["Qaddafi met Busch."],
        reference=["Gaddafi met Bush."],
        source=["卡扎菲会见了布什。"],
        gold=["Gaddafi B-PER", "met O", "Bush B-PER", ". O"],
        names=["卡扎菲\tGaddafi", "卡扎菲\tQaddafi", "布施\tBush", "布施\tBusch"],
    )
    flags = [
        output,
        "--pair",
        "zh-en",
        "--reference",
        reference,
        "--source",
        source,
        "--entities",
        gold,
        "--json",
    ]
    plain, varied = (
        json.loads(cli("evaluate", *flags, *more).stdout) for more in ([], ["--names", names])
    )
    assert [one["systems"][0]["ne_match"]["all"] for one in (plain, varied)] == [0, 50]
    assert "tagger:gold" in plain["signatures"]["ne_match"]


def test_dictionary_compliance_needs_no_reference(files):
    first, second, source, dictionary = files(
        first=["Neu York und Apfel", "nichts"],
        second=["New York und Apple", "nichts"],
        source=["New York and Apple", "Applesauce"],
        dictionary=["New York\tNew York", "York\tJork", "Apple"],
    )
    results = neint.evaluate(
        [first, second], pair="en-de", source=source, dictionary=dictionary
    ).results
    assert [(one.name, one.dictionary_compliance, one.bleu) for one in results.systems] == [
        ("first", 0, None),
        ("second", 100, None),
    ]


def test_m_eta_follows_the_shared_tasks_rules(files):
    def line(id, *mentions):
        targets = [
            {"translation": f"Wo ist {mention}?", "mention": mention} for mention in mentions
        ]
        return {
            "id": id,
            "source": "?",
            "targets": targets,
            "source_locale": "en",
            "target_locale": "de",
        }

    predictions, reference = files(
        predictions=[
            {"id": "Q1_0", "prediction": "wrong"},
            {"id": "Q1_0-eng_Latn", "prediction": "die GROSSE STRASSE"},
        ],
        reference=[line("Q1_0", "Hauptweg", "Große Straße"), line("Q2_0", "Rom"), line("Q3_0")],
    )
    assert neint.evaluate(predictions, reference=reference).results.systems[0].m_eta == 50


@pytest.mark.parametrize(("pair", "tokeniser"), [("zh-en", "13a"), ("en-zh", "zh")])
def test_bleu_and_chrf_equal_sacrebleus_command(corpus, tmp_path, pair, tokeniser):
    output, *references = paths = [tmp_path / name for name in ("output", "first", "second")]
    lines = list(read_lines(corpus / f"test.{pair[-2:]}"))
    for path, shift in zip(paths, (3, 0, 5), strict=True):
        write_lines(path, (line[shift:] + " " + line[:shift] for line in lines))
    command = [
        sys.executable,
        "-m",
        "sacrebleu",
        *references,
        "-i",
        output,
        "-l",
        pair,
        "-m",
        "bleu",
        "chrf",
        "-w",
        "6",
    ]
    bleu, chrf = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    results = neint.evaluate(output, pair=pair, reference=references, ner="en_core_web_md").results
    assert (results.systems[0].bleu, results.systems[0].chrf) == pytest.approx(
        (bleu["score"], chrf["score"])
    )
    assert results.signatures["bleu"] == bleu["signature"]
    assert bleu["tok"] == tokeniser


def test_evaluate_and_compare_score_alike(finished_run, corpus):
    ours = finished_run.results.systems[:4]
    outputs = [finished_run.folder / "translations" / f"{one.name}.txt" for one in ours]
    texts = {
        "reference": corpus / "test.en",
        "source": corpus / "test.zh",
        "train_target": corpus / "train.en",
    }
    theirs = neint.evaluate(outputs, pair="zh-en", **texts).results.systems
    shared = {
        "bleu",
        "ne_match",
        "ne_strict",
        "ne_precision",
        "p",
        "intervals",
        "by_frequency",
        "random300",
    }
    assert [one.model_dump(include=shared) for one in ours] == [
        one.model_dump(include=shared) for one in theirs
    ]


def test_files_of_different_lengths_are_refused(files, cli):
    output, reference = files(output=["a"], reference=["a", "b"])
    refused = cli("evaluate", output, "--pair", "en-de", "--reference", reference, status=2)
    assert "has 2 lines but" in refused.stderr


def test_a_systems_name_stays_text_in_every_format(files, tmp_path, cli):
    name = "=SUM(A1) [bold] a|b 50%_& <script>"
    output, gold = files(
        **{name: ["Ann left"], "gold": [{"text": "Ann left", "entities": [[0, 3, "PER"]]}]}
    )
    reports = {suffix: tmp_path / f"report.{suffix}" for suffix in ("md", "csv", "tex", "html")}
    flags = [part for path in reports.values() for part in ("--report", path)]
    assert name in cli("evaluate", output, "--pair", "de-en", "--entities", gold, *flags).stdout
    assert r"| =SUM(A1) \[bold\] a\|b 50%\_\& \<script\> |" in reports["md"].read_text("utf-8")
    assert r"a\textbar{}b 50\%\_\& \textless{}script" in reports["tex"].read_text("utf-8")
    (row,) = csv.DictReader(read_lines(reports["csv"]))
    assert (row["system"], row["ne_match_PER"]) == (f"'{name}", "100.0")
    assert "& <script>" not in reports["html"].read_text("utf-8")


@pytest.mark.parametrize(
    ("folder", "system", "expected"),
    [
        ("newstest2019-en-de", "Facebook_FAIR.6862", (82.51, 42.67)),
        ("generaltest2022-en-zh", "HuaweiTSC", (78.64, 49.74)),
    ],
)
def test_reference_scores_of_wmt_systems(data, folder, system, expected):
    path, language = data / "system-outputs" / folder, folder[-2:]
    output, reference = path / f"system.{system}.{language}", path / f"reference.{language}"
    (scores,) = neint.evaluate(output, pair=folder[-5:], reference=reference).results.systems
    assert (scores.ne_match["all"], scores.bleu) == pytest.approx(expected, abs=0.005)


def test_published_m_eta(data):
    folder = data / "entity-mt"
    output = folder / "predictions/gpt-4o-2024-08-06/validation/zh_TW.jsonl"
    (scores,) = neint.evaluate(
        output, reference=folder / "references/validation/zh_TW.jsonl"
    ).results.systems
    assert scores.m_eta == pytest.approx(36.84, abs=0.005)


def test_a_narrow_terminal_gets_the_table_in_parts_with_no_word_cut(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("COLUMNS", "60")
    scoring = scorer(REFERENCE)
    scoring.add("production", right_in(10))
    print_results(scoring.results())
    shown = capsys.readouterr().out
    assert shown.count("System") > 1
    assert all(word in shown for word in ("ne_match", "ne_precision", "25.0 (25/n/a/n/a)"))
