import pytest
import sacrebleu

from neint.corpus.lines import read_lines
from neint.evaluation.entities import Strictly, anywhere, find_names
from neint.evaluation.scorer import Scorer
from neint.ner import load_tagger
from neint.text.sentence import Sentence, Span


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
    assert Strictly(language)(names, text) == found


def test_the_thesis_rule_finds_a_name_anywhere_in_either_unicode_form():
    names = [("Li", "PER"), ("Zoë", "PER"), ("paris", "LOC")]
    assert find_names(names, "Likely Zoe\u0308 in Paris", anywhere) == [True, True, False]


def person(text, name):
    return Sentence(text, (Span(text.index(name), text.index(name) + len(name), "PER"),))


def test_scores_and_significance():
    reference = [person(f"Ann wrote letter number {n} today", "Ann") for n in range(40)]
    worse = [person(s.text.replace("Ann", "Amy"), "Amy") for s in reference[:30]] + reference[30:]
    scorer = Scorer("test", reference, "en")
    baseline, same, better = (scorer.score("x", output) for output in (worse, worse, reference))
    assert (
        baseline.ne_match
        == baseline.ne_precision
        == {"all": 25, "PER": 25, "LOC": None, "ORG": None}
    )
    assert set(same.p.values()) == {1}
    assert max(better.p.values()) < 0.01
    low, high = baseline.intervals["ne_match"]
    assert 10 <= low < 25 < high <= 40


def test_no_entities_give_no_score():
    plain = [Sentence("nothing to see here at all")] * 3
    scores = Scorer("test", plain, "en").score("x", plain)
    assert scores.ne_match["all"] is scores.p["ne_match"] is None
    assert scores.bleu == pytest.approx(100)


def test_chinese_is_tokenised_for_bleu():
    reference, output = ["他昨天住在北京的一家酒店。"], ["他今天住在北京的一家酒店。"]
    scores = Scorer("test", list(map(Sentence, reference)), "zh").score(
        "x", list(map(Sentence, output))
    )
    assert scores.bleu == sacrebleu.corpus_bleu(output, [reference], tokenize="zh").score
    assert scores.chrf == sacrebleu.corpus_chrf(output, [reference]).score


def test_reference_scores_of_a_wmt19_system(data):
    folder = data / "system-outputs/newstest2019-en-de"
    reference = list(load_tagger("de_core_news_md").tag(read_lines(folder / "reference.de")))
    output = list(map(Sentence, read_lines(folder / "system.Facebook_FAIR.6862.de")))
    scores = Scorer("test", reference, "de").score("x", output)
    expected = {"all": 82.51, "PER": 88.47, "LOC": 80.30, "ORG": 75.16}
    assert scores.ne_match == pytest.approx(expected, abs=0.005)
    assert scores.bleu == pytest.approx(42.67, abs=0.005)
