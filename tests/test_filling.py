"""What a whole system writes for names: across a document, with no corpus, and when forbidden."""

import json
from pathlib import Path

import pytest
from sentences import knowing, tagged

import neint
from ne_translator.memory import Memory
from ne_translator.names import Name
from neint.files.lines import write_lines
from neint.names.document import Document
from neint.names.filling import Filling, Request, make_fill
from neint.names.knowledge import NameFiles
from neint.text.sentence import Sentence

STORED = Path(__file__).parent / "stored"
MODELS = sorted(path for name in ("hybrid", "tagreplace") for path in STORED.glob(f"*/{name}"))
any_model = pytest.mark.parametrize("model", MODELS, ids=lambda m: f"{m.parent.name}-{m.name}")


@pytest.fixture
def load(tmp_path):
    def translator(model, *rows):
        write_lines(tmp_path / "names.csv", rows)
        return neint.Translator.load(model, dictionary=tmp_path / "names.csv", device="cpu")

    return translator


@any_model
def test_a_surname_follows_the_full_name_before_it(model, load):
    translator = load(model, "约翰·丘奇曼,John Churchman")
    lines = ["丘奇曼访问了冰岛。", "约翰・丘奇曼", "丘奇曼访问了冰岛。"]
    before, whole, after = translator.translate(lines)
    assert ("Churchman" in before, whole, "Churchman" in after) == (False, "John Churchman", True)
    document = translator.new_document()
    one_by_one = [translator.translate([line], document=document)[0] for line in lines]
    assert one_by_one == [before, whole, after]
    assert translator.translate(lines[:1]) == [before]


def test_so_does_one_that_no_dictionary_has():
    spellings = {"玛拉·奥卡福": "Mara Okafor", "奥卡福": "Okaffo"}

    def fill(requests):
        return [Filling(spellings[one.name], "model") for one in requests]

    names = ["奥卡福", "玛拉·奥卡福", "奥卡福"]
    requests = [Request(line, name, "PER") for line, name in enumerate(names)]
    found = Document(knowing(pair="zh-en")).consistent(fill)(requests)
    assert [one.text for one in found] == ["Okaffo", "Mara Okafor", "Okafor"]


def test_a_surname_is_followed_into_any_case_but_not_into_a_places_name():
    knowledge = knowing([Name("Джон Черчман", "John Churchman", "PER")], pair="ru-en")
    lines = [
        Sentence("Джон Черчман"),
        Sentence("с Черчманом"),
        tagged("Мост Черчмана", LOC="Мост Черчмана"),
    ]
    document = Document(knowledge)
    marked = document.mark(lines)
    requests = [
        Request(n, one.name(s), s.type) for n, one in enumerate(marked) for s in one.required
    ]
    found = document.consistent(make_fill(knowledge, NameFiles(), None))(requests)
    assert [one.text for one in found] == ["John Churchman", "Churchman"]


@any_model
def test_an_entry_longer_than_any_training_source_is_obeyed(model, load):
    name = "鼹鼯鼬鼩鼱獾獭貂貉狸狨猞猁猬麝麂麋鹿联合会"
    assert "Mole Union" in load(model, f"{name},Mole Union").translate([f"王伟访问了{name}。"])[0]


@any_model
def test_a_forbidden_name_is_never_written(model, load):
    line = ["休达博物馆宣布将在罗马开设新的办事处。"]
    assert "Rome" in neint.Translator.load(model).translate(line)[0]
    assert "Rome" not in load(model, "forbidden,zh,en", "TRUE,罗马,Rome").translate(line)[0]


def test_explain_gives_the_origin_of_each_part(cli, tmp_path):
    knowledge = knowing([Name("奥卡福", "Okafor")], pair="zh-en")
    (filling,) = make_fill(knowledge, NameFiles(memory=Path()), None)(
        [Request(0, "Mara·奥卡福", "PER")]
    )
    assert filling.parts == [("Mara", "Mara", "copy"), ("奥卡福", "Okafor", "dictionary")]
    cli(
        "translate",
        STORED / "format-2/hybrid",
        "--explain",
        tmp_path / "trace",
        input="约翰·史密斯访问了冰岛。",
    )
    name = json.loads((tmp_path / "trace").read_bytes())["tags"][0]
    assert " ".join(part["filling"] for part in name["parts"]) == name["filling"]


def without_corpus(sentence, pair):
    knowledge = knowing(memory=Memory(), pair=pair)
    spotted = knowledge.spotter.spot(sentence)
    requests = [Request(0, spotted.name(span), span.type) for span in spotted.entities]
    return [one.text for one in make_fill(knowledge, NameFiles(memory=Path()), None)(requests)]


@pytest.mark.parametrize(
    ("name", "type", "written"),
    [
        ("陕西", "LOC", "Shaanxi"),
        ("山西", "LOC", "Shanxi"),
        ("长治", "LOC", "Changzhi"),
        ("朝阳区", "LOC", "Chaoyang"),
        ("哈尔滨", "LOC", "Harbin"),
        ("厦门", "LOC", "Xiamen"),
        ("王长明", "PER", "Wang Changming"),
        ("卜建国", "PER", "Bu Jianguo"),
        ("申屠建国", "PER", "Shentu Jianguo"),
        ("区志明", "PER", "Ou Zhiming"),
        ("陳志強", "PER", "Chen Zhiqiang"),
    ],
)
def test_chinese_names_need_only_a_tagger(name, type, written):
    assert without_corpus(tagged(f"{name}很好。", **{type: name}), "zh-en") == [written]


@pytest.mark.parametrize("name", ["区志明", "陳志強", "申屠建国"])
def test_a_chinese_speaker_is_spotted_without_a_tagger(name):
    assert len(without_corpus(Sentence(f"{name}表示，今天很好。"), "zh-en")) == 1


def test_pinyin_is_only_for_latin_letters():
    assert without_corpus(tagged("王长明很好。", PER="王长明"), "zh-ru") == ["王长明"]


@pytest.mark.parametrize(
    ("pair", "text", "name", "type"),
    [
        ("en-de", "Yesterday We Saw Ann", "Ann", "PER"),
        ("en-de", "We met An Nguyen", "An Nguyen", "PER"),
        ("de-en", "Wir sahen Den Haag", "Den Haag", "LOC"),
        ("en-de", "We saw Rio de Janeiro", "Rio de Janeiro", "LOC"),
        ("en-de", "We saw Aix-en-Provence", "Aix-en-Provence", "LOC"),
        ("hi-en", "वह नरेंद्र मोदी से मिले", "नरेंद्र मोदी", "PER"),
        ("ar-en", "قال مُحَمَّد أمس", "مُحَمَّد", "PER"),
    ],
)
def test_a_tagged_name_is_spotted_whole_and_nothing_else_is(pair, text, name, type):
    assert without_corpus(tagged(text, **{type: name}), pair) == [name]


@pytest.mark.parametrize(
    ("pair", "words", "whole"),
    [
        ("en-zh", {"Wang": "王", "Wei": "伟"}, "王伟"),
        ("en-zh", {"Mara": "玛拉", "Okafor": "奥卡福"}, "玛拉·奥卡福"),
        ("en-ja", {"Mara": "マラ", "Okafor": "オカフォー"}, "マラ・オカフォー"),
        ("en-ja", {"Yamada": "山田", "Taro": "太郎"}, "山田太郎"),
    ],
)
def test_a_persons_name_is_joined_as_its_language_does(pair, words, whole):
    knowledge = knowing([Name(*word) for word in words.items()], pair=pair)
    fill = make_fill(knowledge, NameFiles(memory=Path()), None)
    assert fill([Request(0, " ".join(words), "PER")])[0].text == whole
