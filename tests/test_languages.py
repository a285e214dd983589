"""Each language, with no configuration: its codes, its dictionary, its tagger and its scores."""

import pytest

import neint
from neint.files.lines import write_lines
from neint.languages import Pair, parse_language
from neint.ner.choices import default_tagger
from neint.runtime.errors import UserError

ENGLISH = "Angela Merkel met the president in Paris yesterday."
LANGUAGES = {
    "de": ("Angela Merkel traf gestern den Präsidenten in Paris.", "Paris", "Paris"),
    "fr": ("Angela Merkel a rencontré le président à Paris hier.", "Paris", "Paris"),
    "es": ("Angela Merkel se reunió ayer con el presidente en París.", "París", "París"),
    "it": ("Angela Merkel ha incontrato ieri il presidente a Parigi.", "Parigi", "Parigi"),
    "pt": ("Angela Merkel encontrou ontem o presidente em Paris.", "Paris", "Paris"),
    "nl": ("Angela Merkel ontmoette gisteren de president in Parijs.", "Parijs", "Parijs"),
    "pl": ("Angela Merkel spotkała się wczoraj z prezydentem w Paryżu.", "Paryż", "Paryżu"),
    "cs": ("Angela Merkelová se včera setkala s prezidentem v Paříži.", "Paříž", "Paříži"),
    "ru": ("Ангела Меркель вчера встретилась с президентом в Париже.", "Париж", "Париже"),
    "uk": ("Ангела Меркель учора зустрілася з президентом у Парижі.", "Париж", "Парижі"),
    "tr": ("Angela Merkel dün cumhurbaşkanıyla Paris'te görüştü.", "Paris", "Paris"),
    "fi": ("Angela Merkel tapasi eilen presidentin Pariisissa.", "Pariisi", "Pariisissa"),
    "hu": ("Angela Merkel tegnap találkozott az elnökkel Párizsban.", "Párizs", "Párizsban"),
    "ar": ("التقت أنجيلا ميركل الرئيس بباريس أمس.", "باريس", "باريس"),
    "he": ("אנגלה מרקל נפגשה אתמול עם הנשיא בפריז.", "פריז", "פריז"),
    "hi": ("एंजेला मर्केल कल पेरिस में राष्ट्रपति से मिलीं।", "पेरिस", "पेरिस"),
    "zh": ("默克尔昨天在巴黎会见了总统。", "巴黎", "巴黎"),
    "zh-TW": ("梅克爾昨天在巴黎會見了總統。", "巴黎", "巴黎"),
    "ja": ("メルケルは昨日パリで大統領と会談した。", "パリ", "パリ"),
    "ko": ("메르켈 총리는 어제 파리에서 대통령을 만났다.", "파리", "파리"),
    "th": ("อังเกลา แมร์เคิลพบประธานาธิบดีที่ปารีสเมื่อวานนี้", "ปารีส", "ปารีส"),
    "no": ("Angela Merkel møtte presidenten i Paris i går.", "Paris", "Paris"),
    "sr-Latn": ("Angela Merkel se juče sastala sa predsednikom u Parizu.", "Pariz", "Parizu"),
}
"""A sentence, and Paris as a dictionary has it and as the sentence does."""


@pytest.mark.languages
@pytest.mark.parametrize("code", LANGUAGES)
def test_dictionary_tagging_and_scoring(code, tmp_path, monkeypatch):
    sentence, listed, written = LANGUAGES[code]
    monkeypatch.chdir(tmp_path)
    for name, line in {
        "en": ENGLISH,
        "en.wrong": ENGLISH.replace("Paris", "Rome"),
        "right": sentence,
        "wrong": sentence.replace(written, "…"),
        "into.tsv": f"Paris\t{listed}",
        "from.tsv": f"{listed}\tParis",
    }.items():
        write_lines(name, [line])

    (annotation,) = neint.annotate([sentence], lang=code)
    assert written in map(annotation.sentence.name, annotation.sentence.entities)

    into = {"pair": f"en-{code}", "source": "en", "reference": "right", "dictionary": "into.tsv"}
    right, wrong = neint.evaluate(["right", "wrong"], **into).results.systems
    assert (right.dictionary_compliance, wrong.dictionary_compliance) == (100, 0)
    assert wrong.ne_match["all"] < right.ne_match["all"] == 100
    assert 0 < wrong.bleu < right.bleu == pytest.approx(100)

    back = {"pair": f"{code}-en", "source": "right", "reference": "en", "dictionary": "from.tsv"}
    right, wrong = neint.evaluate(["en", "en.wrong"], **back).results.systems
    assert (right.dictionary_compliance, wrong.dictionary_compliance) == (100, 0)


@pytest.mark.languages
def test_a_japanese_line_of_any_length_is_tagged():
    (found,) = neint.annotate(["彼は東京に住んでいる。" * 1600], lang="ja")
    assert found.sentence.entities[-1].start > 17_000


@pytest.mark.languages
def test_a_language_with_no_tagger_takes_the_names_of_its_source(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_lines("en", [ENGLISH])
    write_lines("hi", [LANGUAGES["hi"][0]])
    report = neint.evaluate("hi", pair="en-hi", source="en", reference="hi")
    assert report.details[0].lines[0].systems[0].hits == ["एंजेला मर्केल", "पेरिस"]
    assert "Hindi has no trained tagger" in capsys.readouterr().err


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("neint.ner.find_spec", lambda module: None)
    with pytest.raises(UserError, match=r"pip install '\.\[ja\]'"):
        neint.ner.make_ready("ja_core_news_md")


def test_russian_has_its_own_tagger_only_if_that_is_at_hand(tmp_path, monkeypatch):
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path))
    assert default_tagger(parse_language("ru")) == "xx_ent_wiki_sm"
    (tmp_path / "taggers/ru_core_news_md-3.8.0").mkdir(parents=True)
    assert default_tagger(parse_language("ru")) == "ru_core_news_md"


@pytest.mark.parametrize(
    ("typed", "short", "whole"),
    [
        ("EN-DE", "en-de", "en-de"),
        ("en_de", "en-de", "en-de"),
        ("eng-deu", "en-de", "en-de"),
        ("zh-CN-en", "zh-en", "zh-CN-en"),
        ("en-zh_Hans", "en-zh", "en-zh-Hans"),
        ("en-US-fr-CA", "en-fr", "en-US-fr-CA"),
        ("en-fr-CA", "en-fr", "en-fr-CA"),
        ("pt-br-de", "pt-de", "pt-BR-de"),
        ("en-sr-Latn", "en-sr-Latn", "en-sr-Latn"),
        ("sr-Latn-en", "sr-Latn-en", "sr-Latn-en"),
    ],
)
def test_pairs_as_people_type_them(typed, short, whole):
    pair = Pair.parse(typed)
    assert (str(pair), pair.tag) == (short, whole)
    assert Pair.parse(whole) == pair


def test_unknown_languages_are_refused():
    with pytest.raises(UserError, match="not a pair"):
        Pair.parse("english")


def test_only_names_in_another_script_need_spelling():
    assert Pair.parse("zh-en").needs_spelling("奥巴马")
    assert Pair.parse("ja-zh").needs_spelling("オバマ")
    assert not Pair.parse("zh-en").needs_spelling("NBA")
    assert not Pair.parse("en-de").needs_spelling("Obama")
    assert not Pair.parse("sr-Latn-en").needs_spelling("Đoković")


@pytest.mark.parametrize("code", ["lo", "yue", "km", "my", "th", "ja"])
def test_bleu_counts_characters_where_there_are_no_spaces(code):
    assert parse_language(code).bleu_tokeniser == "char"


@pytest.mark.parametrize(
    ("code", "name", "type", "listed"),
    [
        ("de", "Bayerns", "LOC", "Bayern"),
        ("de", "Vereinigten Staaten", "LOC", "Vereinigte Staaten"),
        ("de", "Weißen Hauses", "ORG", "Weißes Haus"),
        ("de", "Europäischen Union", "ORG", "Europäische Union"),
        ("de", "Paris", "LOC", "Paris"),
        ("de", "Hans Peters", "PER", "Hans Peters"),
        ("ru", "Москве", "LOC", "Москва"),
        ("ru", "Нью-Йорке", "LOC", "Нью-Йорк"),
        ("ru", "Абу-Даби", "LOC", "Абу-Даби"),
        ("ru", "Белом доме", "ORG", "Белый дом"),
        ("ru", "Министерства обороны", "ORG", "Министерство обороны"),
        ("ru", "Владимира Путина", "PER", "Владимир Путин"),
        ("ru", "Анну Петрову", "PER", "Анна Петрова"),
        ("cs", "Praze", "LOC", "Praha"),
    ],
)
def test_base_forms(code, name, type, listed):
    text = ["das Weiße Haus", "die Union", "Bayern"]
    assert [*parse_language(code).base_forms([(name, type)], text)] == [listed]
