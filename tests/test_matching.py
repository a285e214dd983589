"""Where a dictionary's name stands in a source, and whether a translation obeys it."""

import json
import random

import pytest

from ne_translator.names import FORBIDDEN, Name
from neint.files.lines import read_lines, write_lines
from neint.languages import Pair, parse_language
from neint.names.dictionary import Dictionary, Entries
from neint.names.matching import Matcher
from neint.names.obedience import Targets
from neint.text.sentence import Span


def found(language, names, text, entities=()):
    dictionary = Dictionary.of([Name(name, "x") for name in names], parse_language(language))
    return [text[start:end] for start, end, _ in dictionary.find(text, entities)]


def obeyed(language, wanted, text):
    entries = [Entries([name], []) for name in wanted]
    outcomes = Targets(entries, parse_language(language)).check(entries, text)
    return [one.allowed and text[one.allowed.start : one.allowed.end] for one in outcomes]


FORMS = [
    ("ru", "Москва", "Мы живём в Москве.", "Москве"),
    ("ru", "Белый дом", "в Белом доме", "Белом доме"),
    ("ru", "Пётр Окафор", "с Петром Окафором", "Петром Окафором"),
    ("ru", "Египет", "из Египта", "Египта"),
    ("ru", "Иран", "с Ираном", "Ираном"),
    ("uk", "Київ", "у Києві", "Києві"),
    ("uk", "Окафор", "з Окафором", "Окафором"),
    ("cs", "Praha", "Bydlím v Praze.", "Praze"),
    ("cs", "Okafor", "o Okaforovi", "Okaforovi"),
    ("pl", "Biały Dom", "w Białym Domu", "Białym Domu"),
    ("pl", "Kraków", "w Krakowie", "Krakowie"),
    ("fi", "Helsinki", "Asun Helsingissä.", "Helsingissä"),
    ("hu", "Bécs", "Bécsben lakom.", "Bécsben"),
    ("tr", "İzmir", "İZMİR'DE SEL", "İZMİR"),
    ("de", "München", "Münchens Dom", "München"),
    ("sv", "Okafor", "Okafors bok", "Okafor"),
    ("de", "Weißes Haus", "im Weißen Haus", "Weißen Haus"),
    ("de", "Weißes Haus", "des Weißen Hauses", "Weißen Hauses"),
    ("de", "Gießen", "FLUT IN GIESSEN", "GIESSEN"),
    ("ko", "서울", "서울에서는 비가 온다", "서울"),
    ("ko", "마음의 눈", "마음의 눈은 소설이다", "마음의 눈"),
    ("ko", "Apple", "Apple이 발표했다", "Apple"),
    ("ar", "باريس", "لندن وباريس", "باريس"),
    ("ar", "أحمد", "قال اَحْمَد", "اَحْمَد"),
    ("ar", "البيت الأبيض", "زيارة للبيت الأبيض", "للبيت الأبيض"),
    ("he", "פריז", "ובפריז יורד גשם", "פריז"),
    ("hi", "फ़्रांस", "वह फ्रांस में है", "फ्रांस"),
    ("th", "จีน", "เขาไปประเทศจีนเมื่อวาน", "จีน"),
    ("ja", "タイ", "タイ料理が好きだ", "タイ"),
    ("ja", "京都", "京都府に住む", "京都"),
    ("zh", "华为", "华为公司发布了手机", "华为"),
    ("zh", "王伟", "王伟大声说", "王伟"),
    ("zh", "奥卡福", "奥卡福来到北京", "奥卡福"),
    ("zh-TW", "華為", "華為公司發布了手機", "華為"),
    ("en", "Munich", "FLOODS HIT MUNICH", "MUNICH"),
    ("en", "Rio", "FLOODS HIT RIO", "RIO"),
    ("en", "Munich", "Munich's mayor", "Munich"),
    ("en", "service entry", "Service Entries are listed", "Service Entries"),
    ("sw", "Nairobi", "mjini Nairobi", "Nairobi"),
]
TYPOGRAPHY = [
    ("en", "O'Dwyer", "O’Dwyer"),
    ("en", "O’Dwyer", "OʼDwyer"),
    ("en", "Jean-Luc", "Jean\u2011Luc"),
    ("en", "New York", "New\u202fYork"),
    ("en", "New York", "New  York"),
    ("en", "Zoë", "Zoe\u0308"),
    ("de", "München", "Mün\xadchen"),
    ("zh", "玛拉·奥卡福", "玛拉・奥卡福"),
    ("zh", "玛拉·奥卡福", "玛拉．奥卡福"),
    ("zh", "红獭（上海）", "红獭(上海)"),
]
APART = [
    ("en", "Apple", "an apple a day"),
    ("en", "Paul", "Paula came"),
    ("en", "William", "Williams came"),
    ("en", "Us", "the US said"),
    ("en", "WHO", "Who said so?"),
    ("de", "Paul", "Paula kam"),
    ("de", "Paula", "Paul kam"),
    ("de", "Niger", "in Nigeria"),
    ("de", "Frank", "in Frankfurt"),
    ("de", "Müller", "Herr Muller"),
    ("es", "Mario", "Maria vino"),
    ("fr", "Niger", "au Nigeria"),
    ("fi", "Niger", "Nigeria voitti"),
    ("pl", "Niger", "w Nigerii"),
    ("ru", "Австрия", "в Австралии"),
    ("ru", "Иван", "Иванов пришёл"),
    ("ru", "Иран", "в Ираке"),
    ("ru", "Нигер", "в Нигерии"),
    ("ru", "Пауль", "Паула пришла"),
    ("ko", "서울", "서울랜드에 갔다"),
    ("zh", "华为", "李建华为学生上课"),
    ("zh", "罗马", "他去了罗马尼亚"),
    ("zh-TW", "華為", "李建華為學生上課"),
    ("ja", "タイ", "タイヤを買う"),
    ("ja", "京都", "東京都に住む"),
]


@pytest.mark.parametrize(("language", "name", "text", "place"), FORMS)
def test_a_name_is_found_in_any_form_on_either_side(language, name, text, place):
    assert found(language, [name], text) == [place]
    assert obeyed(language, [Name("X", name)], text) == [place]


@pytest.mark.parametrize(("language", "name", "typed"), TYPOGRAPHY)
def test_typography_makes_no_other_name(language, name, typed):
    for listed, written in ((name, typed), (typed, name)):
        assert found(language, [listed], f", {written}!") == [written]
        assert obeyed(language, [Name("X", listed)], f", {written}!") == [written]


@pytest.mark.parametrize(("language", "name", "text"), APART)
def test_near_names_stay_apart(language, name, text):
    assert found(language, [name], text) == []
    assert obeyed(language, [Name("X", name)], text) == [None]


def test_the_longest_name_wins_and_then_the_one_that_is_spelled_so():
    assert found("en", ["York", "New York", "Li"], "Li is likely in New York") == ["Li", "New York"]
    dictionary = Dictionary.of([Name("Jan", "he"), Name("Jana", "she")], parse_language("cs"))
    assert [name.target for name in dictionary.variants("Jana")] == ["she"]


def test_a_tagger_can_vouch_for_edges_that_the_segmenter_doubts():
    assert found("zh", ["张三"], "张三丰收了") == []
    assert found("zh", ["张三"], "张三丰收了", [Span(0, 2, "PER")]) == ["张三"]


def test_each_occurrence_needs_a_translation_of_its_own():
    munich = Name("Munich", "München")
    assert obeyed("de", [munich, munich], "München und Munich") == ["München", None]


def test_only_a_term_may_be_a_part_of_a_compound():
    assert obeyed("de", [Name("order", "Auftrag")], "der Bestellauftrag") == ["auftrag"]
    assert obeyed("de", [Name("load", "Last")], "die Auslastung") == [None]
    assert obeyed("de", [Name("Bern", "Bern")], "aus Bernstein") == [None]


def test_a_forbidden_name_is_found_unless_it_is_a_part_of_an_allowed_one():
    entries = [Entries([Name("X", "Otter Creek")], [Name("X", "Otter", FORBIDDEN)])]
    check = Targets(entries, parse_language("en")).check
    assert not check(entries, "at Otter Creek")[0].forbidden
    assert check(entries, "at Otter Creek, or Otter")[0].forbidden


def test_the_exact_matcher_allows_no_other_form():
    matcher = Matcher.of(["Москва", "Munich"], parse_language("ru"))
    assert [one.values for one in matcher.find("Москва, в Москве, MUNICH")] == [("Москва",)]


@pytest.mark.parametrize("language", ["de", "ru"])
def test_peoples_references_obey_their_own_term_lists(data, language):
    pair = Pair.parse(f"en-{language}")
    records = list(map(json.loads, read_lines(data / f"terms/wmt25/{pair}/data.jsonl.xz")))
    outcomes = []
    for record in records:
        dictionary = Dictionary.of([Name(*term) for term in record["proper"].items()], pair.source)
        wanted = [one.entries for one in dictionary.find(record["en"])]
        outcomes += Targets(wanted, pair.target).check(wanted, record[language])
    assert len(outcomes) > len(records)
    assert sum(bool(one.allowed) for one in outcomes) >= 0.97 * len(outcomes)


@pytest.fixture
def large(tmp_path, monkeypatch):
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path / "cache"))
    draw = random.Random(0)
    rows = [f"N{draw.getrandbits(40):x},T{number}" for number in range(15_000)]
    write_lines(path := tmp_path / "names.csv", [*rows, "Munich,München", "Munich,Minga"])
    return path


def targets(path):
    return [name.target for name in Dictionary.read(path, Pair.parse("en-de")).variants("MUNICH")]


def test_a_large_dictionary_is_read_once_and_again_when_it_changes(large, monkeypatch):
    assert targets(large) == ["München", "Minga"]
    with monkeypatch.context() as patch:
        patch.setattr("neint.names.dictionary.read_names", lambda *_, **__: pytest.fail("read"))
        assert targets(large) == ["München", "Minga"]
    large.write_text(large.read_text("utf-8").replace("Minga", "Mingo"), "utf-8")
    assert targets(large) == ["München", "Mingo"]


def test_an_index_is_private_and_is_made_again_if_it_is_damaged(large, tmp_path):
    targets(large)
    indexes = tmp_path / "cache/dictionaries"
    assert indexes.stat().st_mode & 0o077 == 0
    next(indexes.glob("*/names.marisa")).write_bytes(b"")
    assert targets(large) == ["München", "Minga"]
