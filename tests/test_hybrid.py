"""The hybrid method's parts: memory, the spotter, the ranking NE translator, and its two forms."""

from pathlib import Path

import pytest
from sentences import knowing, marked, output, tagged, text_of

from aligner.corpus import Links
from ne_translator.chinese import romanise, romanise_person
from ne_translator.engine import Hypothesis
from ne_translator.memory import Entries, Entry, Memory
from ne_translator.names import Name
from neint.languages import Pair
from neint.methods.base import TrainingPair
from neint.methods.hybrid import Hybrid
from neint.names.filling import Filling, Request, make_fill
from neint.names.knowledge import NameFiles
from neint.names.learning import learn_memory
from neint.names.spotting.spotter import Spotter
from neint.text.sentence import Sentence
from neint.text.vocabulary import Vocabulary
from neint.text.words import Words


def entry(*targets, type=None, seen=0, kept=0):
    return Entry([*targets], type, bool(targets), seen, kept)


CHINESE = Memory(
    Entries.of(
        {
            "莫斯科": entry("Moscow", type="LOC", seen=30, kept=28),
            "首尔": entry("Seoul", type="LOC"),
            "蒂姆": entry("Tim", type="PER", seen=3, kept=3),
            "库克": entry("Cook", type="PER", seen=3, kept=3),
            "高峰": entry("Gofen", type="PER"),
            "巧克力": entry(seen=40),
        }
    ),
    source_words=dict.fromkeys("的在是了和说将主席会见先生我们他吃今天记者", 40_000),
    letters=dict.fromkeys("莫斯科克里姆林维拉蒂特朗普马库巧力席罗德", 5000),
)
ENGLISH = Memory(
    Entries.of(
        {
            "Germany": entry("Deutschland", type="LOC", seen=90, kept=85),
            "Munich": entry("München", type="LOC", seen=4, kept=4),
            "FIFA": entry("Fifa", type="ORG", seen=3, kept=3),
        }
    ),
    source_words=dict.fromkeys(["Mr", "the", "university", "Germany", "we", "saw"], 50),
)


def spotted(sentence, memory, pair):
    found = Spotter(memory, Pair.parse(pair)).spot(sentence)
    return [found.name(span) for span in found.entities]


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        (Sentence("维拉蒂今天在莫斯科"), ["维拉蒂", "莫斯科"]),
        (tagged("特朗普将会见他", PER="特朗,普将"), ["特朗普"]),
        (Sentence("主席罗德·维拉蒂说"), ["罗德·维拉蒂"]),
        (Sentence("在莫斯科克里姆林"), ["莫斯科", "克里姆林"]),
        (Sentence("他吃巧克力"), []),
        (tagged("记者赵泽宇说", PER="赵泽宇"), ["赵泽宇"]),
        (Sentence("王先生在新乡县"), ["王", "新乡"]),
        (Sentence("他说 Mitt Romney 是的"), ["Mitt Romney"]),
        (tagged("农业与农村委员会说", ORG="农业与农村委员会"), []),
    ],
    ids=[
        *("untagged", "cut-short", "after-a-title", "beside-a-place", "loan-word", "person"),
        *("surname-and-county", "latin", "description"),
    ],
)
def test_spotting_in_chinese(sentence, names):
    assert spotted(sentence, CHINESE, "zh-en") == names


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        (Sentence("we saw Bjørn Nørgaard in Munich"), ["Bjørn Nørgaard", "Munich"]),
        (tagged("we saw Mr Roy's", PER="Mr Roy's"), ["Roy"]),
        (tagged("the University of Trier", ORG="the University of Trier"), ["Trier"]),
    ],
    ids=["untagged", "title-and-possessive", "description"],
)
def test_spotting_in_english(sentence, names):
    assert spotted(sentence, ENGLISH, "en-de") == names


def test_a_rare_german_noun_is_no_name():
    sentence = tagged("Unterrichtsengpässe in Haslach", LOC="Haslach")
    assert spotted(sentence, Memory(), "de-en") == ["Haslach"]


def test_a_dictionarys_surname_leaves_the_first_name_a_name():
    knowledge = knowing([Name("维拉蒂", "Verratti")], CHINESE, "zh-en")
    found = marked(Hybrid(), tagged("罗德·维拉蒂说", PER="罗德·维拉蒂"), knowledge)
    assert [found.name(span) for span in found.entities] == ["罗德", "维拉蒂"]


class Spelling:
    def candidates(self, names):
        return [[f"<{name}>"] for name, _ in names]


def translated(name, type, memory, pair):
    knowledge = knowing([Name("莫斯科", "Moskva")], memory, pair)
    fill = make_fill(knowledge, NameFiles(memory=Path("memory.json")), Spelling())
    return fill([Request(0, name, type)])[0]


@pytest.mark.parametrize(
    ("name", "type", "text", "origin"),
    [
        ("莫斯科", "LOC", "Moskva", "dictionary"),
        ("首尔", "LOC", "Seoul", "names"),
        ("高峰", "PER", "Gao Feng", "pinyin"),
        ("新乡", "LOC", "Xinxiang", "pinyin"),
        ("马克里", "PER", "<马克里>", "model"),
        ("蒂姆•维拉蒂", "PER", "Tim <维拉蒂>", "model"),
        ("蒂姆库克", "PER", "Tim Cook", "lexicon"),
        ("ＡＰＥＣ", "ORG", "APEC", "copy"),
    ],
)
def test_ranking_in_chinese(name, type, text, origin):
    assert translated(name, type, CHINESE, "zh-en")[:2] == (text, origin)


@pytest.mark.parametrize(
    ("name", "text"), [("Munich", "München"), ("FIFA", "FIFA"), ("Ann O’Neill", "Ann O’Neill")]
)
def test_ranking_in_a_shared_script(name, text):
    assert translated(name, "PER", ENGLISH, "en-de").text == text


def test_japanese_gets_no_pinyin():
    assert translated("青森", "LOC", Memory(), "ja-en").origin == "model"


def test_romanising():
    people = ["习近平", "曾国藩", "欧阳修", "崔世安"]
    assert [*map(romanise_person, people)] == [
        "Xi Jinping",
        "Zeng Guofan",
        "Ouyang Xiu",
        "Cui Shi'an",
    ]
    assert romanise("重庆") == "Chongqing"


def test_memory_counts_what_the_corpus_bears_out(tmp_path):
    pairs = [
        *[(Sentence("in Bavaria"), tagged("in Bayern", LOC="Bayern"))] * 3,
        (Sentence("in Bavaria"), Sentence("im Süden")),
        (tagged("in Wales", LOC="Wales"), tagged("am Bahnhof", LOC="Bahnhof")),
    ]
    links = Links.of([(i, i) for i in range(len(Words().of(s.text)))] for s, _ in pairs)
    learned = learn_memory(
        lambda: pairs, links, [Name("Vienna", "Wien", "LOC")], Pair.parse("en-de")
    )
    learned.save(tmp_path / "memory.json")
    entries = Memory.load(tmp_path / "memory.json").entries
    assert entries.get("Bavaria") == Entry(["Bayern"], "LOC", is_sure=True, seen=4, kept=3)
    assert entries.get("Vienna") == Entry(["Wien"], "LOC", is_sure=True, seen=0, kept=0)
    assert not entries.get("Wales").is_sure


@pytest.fixture(scope="module")
def vocabulary(subwords):
    return Vocabulary(subwords, Hybrid().tokens)


def prepared(text, vocabulary, dictionary=()):
    knowledge = knowing(dictionary, ENGLISH)
    sentence = marked(Hybrid(), Sentence(text), knowledge)
    return Hybrid().prepare_sources([sentence], vocabulary, knowledge)[0]


def test_a_familiar_name_stays_text_unless_the_dictionary_has_it(vocabulary):
    ids, types = prepared("we saw Munich, Germany", vocabulary).streams
    assert text_of(ids, vocabulary) == "we saw [NAME1], Germany"
    typed = [id for id, type in zip(ids, types, strict=True) if type]
    assert text_of(typed, vocabulary) == "[NAME1] Germany"
    ids, _ = prepared("we saw Germany", vocabulary, [Name("Germany", "BRD")]).streams
    assert text_of(ids, vocabulary) == "we saw [NAME1]"


def test_training_mixes_the_forms_and_uses_every_tag(vocabulary):
    pair = TrainingPair(Sentence("we saw Munich"), Sentence("Münchens Dom"))
    examples = Hybrid().prepare_pairs([pair] * 200, vocabulary, knowing((), ENGLISH))
    seen = {(text_of(s[0], vocabulary), text_of(t, vocabulary)) for s, t in examples}
    masked = {(f"we saw [{tag}]", f"[{tag}]s Dom") for tag in Hybrid().tokens}
    assert seen == {("we saw Munich", "Münchens Dom"), *masked}


def test_the_output_that_keeps_each_name_once_is_taken(vocabulary):
    state = prepared("Munich, Germany", vocabulary).state
    texts = "NAME1", "NAME1 NAME1 Deutschland", "NAME1 in Deutschland", "NAME1 Deutschland"
    nbest = [Hypothesis(output(text, vocabulary), 0) for text in texts]
    (restored,) = Hybrid().restore(
        [nbest], [state], vocabulary, lambda _: [Filling("München", "lexicon")]
    )
    assert restored.text == "München in Deutschland"
    assert len(Hybrid().dropped(nbest[:1], state, vocabulary)) == 1
