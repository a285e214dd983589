"""Names through translators that cannot be trained. Each of these misbehaves in one way."""

import json
import re
import sys

import pytest
from translators import Replacing

import neint
from neint.backends.base import Backend
from neint.files.lines import read_lines, write_lines
from neint.runtime.errors import RunError, UserError

STAND_INS = r"\b(Brennan|Lindgren|Denver|Toronto|Nokia|Samsung|Belkin|Tandor)\b"
DIGITS = r"\S*\d\S*"


@pytest.fixture
def steer(tmp_path):
    def open_with(function, *entries, pair="en-de", **options):
        if entries:
            write_lines(tmp_path / "names.csv", entries)
            options["dictionary"] = tmp_path / "names.csv"
        return neint.Translator(function, pair=pair, **options)

    return open_with


def carriers(translation):
    return [name.carrier for name in translation.tags]


def test_a_translator_that_knows_the_name_inflects_it_itself(steer):
    russian = Replacing({"He lives in Munich": "Он живёт в Мюнхене", "He lives in": "Он живёт в"})
    (found,) = steer(russian, "Munich,Мюнхен", pair="en-ru").explain(["He lives in Munich."])
    assert (found.text, carriers(found)) == ("Он живёт в Мюнхене.", ["plain"])
    assert russian.sent == ["He lives in Munich."]


def test_a_name_that_the_translator_lacks_costs_no_second_translation_of_its_line(steer):
    german = Replacing({"We saw": "Wir sahen"})
    (found,) = steer(german, "Warning Sign,Warnzeichen").explain(["We saw Warning Sign."])
    assert (found.text, carriers(found)) == ("Wir sahen Warnzeichen.", ["inline"])
    assert german.sent == ["Warning Sign", "We saw Warnzeichen."]


@pytest.mark.parametrize(
    ("ruined", "carrier"),
    [
        (["München"], "stand-in"),
        (["München", STAND_INS], "NAME1"),
        (["München", STAND_INS, "NAME"], "__1__"),
        (["München", STAND_INS, "NAME", "_"], "[1]"),
        (["München", STAND_INS, DIGITS], "corrected"),
    ],
)
def test_each_carrier_is_followed_by_the_next(steer, ruined, carrier):
    # A real city, so that the encoder is sure of the place to correct on any CPU.
    german = Replacing(dict.fromkeys(ruined, "Monaco") | {"We like": "Wir mögen", "a lot": "sehr"})
    (found,) = steer(german, "Munich,München").explain(["We like Munich a lot."])
    assert (found.text, carriers(found)) == ("Wir mögen München sehr.", [carrier])
    assert found.apart == (carrier == "apart")


def test_only_the_name_that_failed_moves_on(steer):
    german = Replacing({"Köln": "Kalk", "Vienna": "Wien"})
    translator = steer(german, "Cologne,Köln", "Vienna,Wien")
    (found,) = translator.explain(["From Cologne to Vienna, and back to Cologne."])
    assert found.text == "From Köln to Wien, and back to Köln."
    assert carriers(found) == ["stand-in", "plain", "stand-in"]


@pytest.mark.parametrize(
    "litter",
    [r"\g<0> NAME7", r"\g<0> (name 1)", r"\g<0> NOM1", r"\g<0> __ 1", r"\g<0>-isch NAME1x"],
)
def test_no_placeholder_reaches_the_user(steer, litter):
    german = Replacing({"München": "?", STAND_INS: "?", r"NAME\d": litter})
    assert steer(german, "Munich,München").translate(["See Munich now."]) == ["See München now."]


def test_what_only_looks_like_a_placeholder_stays(steer):
    german = Replacing({"München": "?", "Toronto": "?"})
    line = "Denver and NAME1 [1] are not Munich."
    assert steer(german, "Munich,München").translate([line]) == [line.replace("Munich", "München")]


@pytest.mark.parametrize(("target", "genitive"), [("Köln", "Kölns"), ("Paris", "Paris’")])
def test_a_masked_name_keeps_the_genitive_that_its_stand_in_got(steer, target, genitive):
    german = Replacing({target: "?", "'s mayor": "s Bürgermeister"})
    found = steer(german, f"Cologne,{target}").translate(["Cologne's mayor"])
    assert found == [f"{genitive} Bürgermeister"]


def test_a_name_with_its_own_article_gets_no_second(steer):
    german = Replacing({"Der Pate": "?", "We saw the": "Wir sahen den"})
    found = steer(german, "Godfather,Der Pate").translate(["We saw the Godfather."])
    assert found == ["Wir sahen Der Pate."]


def test_a_name_keeps_the_dictionarys_own_typography(steer):
    french = Replacing({"’": "'", " :": ":"})
    found = steer(french, "The Attack,L’Attaque : Origines", pair="en-fr").translate(
        ["See The Attack."]
    )
    assert found == ["See L’Attaque : Origines."]


def test_a_stand_in_is_found_in_another_script(steer):
    russian = Replacing({"Кёльн": "?", "Denver": "Денвер", "We like": "Мы любим"})
    (found,) = steer(russian, "Cologne,Кёльн", pair="en-ru").explain(["We like Cologne."])
    assert (found.text, carriers(found)) == ("Мы любим Кёльн.", ["stand-in"])


def test_a_forbidden_target_is_not_written(steer):
    german = Replacing({"Kyiv": "Kiew"})
    translator = steer(german, "source,target,status", "Kyiv,Kiew,forbidden")
    assert translator.translate(["She flew to Kyiv.", "Kyiv"]) == ["She flew to Kyiv.", "Kyiv"]
    stubborn = steer(Replacing({"^.+$": "Kiew"}), "source,target,status", "Kyiv,Kiew,forbidden")
    assert stubborn.translate(["Kyiv"]) == ["Kyiv"]


def test_a_name_apart_stays_inside_its_quotes(steer):
    german = Replacing({"München": "?", STAND_INS: "?", DIGITS: "?", "^is": "Ist"})
    found = steer(german, "Munich,München").translate(['"Munich" (Munich) is big.'])
    assert found == ['"München" (München) is big.']


def test_a_line_may_have_any_number_of_names(steer):
    line = " and ".join(["Munich"] * 60)
    found = steer(Replacing({"München": "?"}), "Munich,München").translate([line])
    assert found == [line.replace("Munich", "München")]


def test_a_translator_that_copies_gives_the_text_back(steer):
    lines = ["", "  ", "\tIndented. Twice!  ", "42", "…", "a <b> & {c} %s NAME1", "long " * 2000]
    assert steer(copier := Replacing()).translate(lines) == lines
    assert all(map(str.strip, copier.sent))


def test_every_line_stays_one_line(steer):
    found = steer(Replacing({"and": "\nund\r\n"})).translate(["this and\u2028that"])
    assert found == ["this und that"]


def test_the_carriers_that_a_translator_ruins_are_found_out_and_remembered(
    tmp_path, monkeypatch, cli
):
    monkeypatch.setattr("neint.backends.trials.cache_folder", lambda: tmp_path)
    cities = {f"City{letter}": f"Stadt{letter}" for letter in "abcdefghijkl"}
    write_lines(names := tmp_path / "names.csv", map(",".join, cities.items()))
    text = "".join(f"we like {city} a lot.\n" for city in cities)
    command = f"cmd:tee -a {tmp_path}/sent | sed -E 's/[A-Z][A-Za-z]+[0-9]?/?/g'"
    runs = []
    for _ in range(2):
        output = cli("translate", command, "--pair", "en-de", "--dictionary", names, input=text)
        runs.append((output.stdout, list(read_lines(tmp_path / "sent"))))
        (tmp_path / "sent").unlink()
    assert runs[0][0] == runs[1][0] == text.replace("City", "Stadt")
    assert "we like NAME1 a lot." in runs[0][1]
    assert [line for line in runs[1][1] if "like" in line] == ["we like __1__ a lot."]


def test_the_last_resort_is_counted_and_explained(tmp_path, cli):
    write_lines(names := tmp_path / "names.csv", ["Munich,München"])
    command = "cmd:sed -E 's/[^a-z ][^ ]*//g'"
    flags = "--pair", "en-de", "--dictionary", names, "--explain", tmp_path / "why.jsonl"
    result = cli("translate", command, *flags, input="we like Munich a lot\n")
    assert result.stdout == "we like München a lot\n"
    assert "apart: 1." in result.stderr
    assert json.loads((tmp_path / "why.jsonl").read_text())["tags"][0]["carrier"] == "apart"


# With no dictionary


def test_a_persons_name_is_not_translated(steer):
    spanish = Replacing({"(?i)stone": "Piedra", "said": "dijo"})
    lines = ["Roger Stone said no.", "Later, Stone threw a stone.", "A stone is hard."]
    assert steer(spanish, pair="en-es").translate(lines) == [
        "Roger Stone dijo no.",
        "Later, Stone threw a Piedra.",
        "A Piedra is hard.",
    ]


@pytest.mark.parametrize(
    ("pair", "line", "rules"),
    [
        ("en-fr", "Vladimir Putin spoke.", {"Putin": "Poutine"}),
        ("en-es", "Then Queen Elizabeth met Pope Francis.", {"Queen Elizabeth": "la reina Isabel"}),
        ("en-de", "We met Judge Roger Stone.", {"Judge": "Richter"}),
        ("en-cs", "We met Theresa May.", {"Theresa May": "Theresu Mayovou"}),
        ("en-de", "Theresa May left in May.", {"in May": "im Mai"}),
    ],
)
def test_what_a_translator_rightly_does_to_a_name_stays(steer, pair, line, rules):
    translator = Replacing(rules)
    assert steer(translator, pair=pair).translate([line]) == [translator.one(line)]
    assert translator.sent == [line]


@pytest.mark.parametrize(
    ("pair", "usual", "stray"),
    [("en-de", "Selenskyj", "Zelenski"), ("en-ru", "Зеленский", "Зэленски")],
)
def test_a_name_is_spelled_one_way_in_a_document(steer, pair, usual, stray):
    translator = steer(Replacing({"Zelensky left": f"{stray} left", "Zelensky": usual}), pair=pair)
    document = translator.new_document()
    lines = ["Then Mr Zelensky left.", "Then Mr Zelensky spoke.", "Then Mr Zelensky smiled."]
    expected = [line.replace("Zelensky", usual) for line in lines]
    assert translator.translate(lines, document=document) == expected
    assert translator.translate(lines[:1], document=document) == expected[:1]
    assert stray in translator.translate(lines[:1])[0]


def test_a_name_list_serves_the_names_that_a_tagger_finds(steer, tmp_path):
    write_lines(names := tmp_path / "list.tsv", ["Munich\tMünchen", "Kyiv\tKiew", "Kyiv\tKyjiw"])
    translator = steer(Replacing({"Kyiv": "Kyjiw"}), names=names)
    assert translator.translate(["They flew from Munich to Kyiv."]) == [
        "They flew from München to Kyjiw."
    ]


def test_a_listed_name_gives_way_where_no_carrier_takes_it(steer, tmp_path):
    write_lines(names := tmp_path / "list.tsv", ["Munich\tMünchen"])
    translator = steer(Replacing({".*": "Sie flogen heim.", r"\..+": "."}), names=names)
    assert translator.translate(["They flew to Munich."]) == ["Sie flogen heim."]


# Functions, commands and plug-ins


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda lines: lines[1:], "1 lines for 2"),
        (lambda lines: [None] * len(lines), "NoneType"),
        (lambda lines: [" "] * len(lines), "all empty"),
    ],
)
def test_a_function_that_breaks_its_contract_is_named(steer, function, message):
    with pytest.raises(RunError, match=message):
        steer(function).translate(["one", "two"])


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("cmd:no-such-program", 2, "not found"),
        ("cmd:echo out of memory >&2; exit 3", 1, "status 3.\nout of memory"),
        ("cmd:echo Loading; cat", 1, "3 lines for 2"),
        ("cmd:sed 1d", 1, "1 lines for 2"),
        (r"cmd:printf '\377\n\377\n'", 1, "not UTF-8"),
        ("cmd:", 2, "Name a command"),
        ("deeple:", 2, "Did you mean 'deepl'"),
        ("t5-small", 2, "hf:NAME"),
    ],
)
def test_a_translator_that_cannot_be_used_says_why(cli, command, status, message):
    result = cli("translate", command, "--pair", "en-de", input="one\ntwo\n", status=status)
    assert message in result.stderr


@pytest.mark.parametrize("command", ["grep .", "sed 's/$/\\r/'", f"cat # {'x' * 300}"])
def test_a_command_may_drop_blank_lines_or_end_lines_as_windows_does(cli, tmp_path, command):
    cli("translate", f"cmd:{command}", "--pair=en-de", "-o", tmp_path / "out", input="a\n\nb c\n")
    assert (tmp_path / "out").read_bytes() == b"a\n\nb c\n"


def test_the_languages_have_to_be_named():
    with pytest.raises(UserError, match="--pair"):
        neint.Translator("cmd:cat")


class Shouting(Backend):
    def translate(self, lines):
        return [
            re.sub(r"\b[a-z]+", lambda word: word[0].upper(), one) + self.argument for one in lines
        ]


def test_another_package_adds_a_kind_of_translator(tmp_path, monkeypatch, steer):
    points = ["[neint.backends]", f"shout = {__name__}:Shouting"]
    write_lines(tmp_path / "loud-1.dist-info" / "entry_points.txt", points)
    write_lines(tmp_path / "loud-1.dist-info" / "METADATA", ["Name: loud", "Version: 1"])
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    assert steer("shout:!", "Munich,München").translate(["see Munich"]) == ["SEE München!"]
