"""`neint fix`, with the real encoder."""
# ruff: noqa: E501  (a case reads best on one line)

import json
from pathlib import Path

import pytest

import neint
from neint.files.lines import write_lines

PAIR = "--pair", "en-de", "--dictionary", "names.tsv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("names.tsv", ["Munich\tMünchen", "Liebenzell Castle\tBurg Liebenzell"])


def fixed(language, entry, source, target):
    write_lines("names.tsv", [entry.replace("=", "\t")])
    write_lines("a", [source])
    write_lines("b", [target])
    return neint.fix("a", "b", pair=f"en-{language}", dictionary="names.tsv")


@pytest.mark.parametrize(
    ("language", "entry", "source", "before", "after"),
    [
        ("de", "Munich=München", "Munich's mayor", "Munichs Bürgermeister", "Münchens Bürgermeister"),
        ("de", "Liebenzell Castle=Burg Liebenzell", "They live in Liebenzell Castle.", "Sie wohnen im Schloss Liebenzell.", "Sie wohnen in der Burg Liebenzell."),
        ("de", "Yeni Mosque=Neue Moschee", "What is the age of the Yeni Mosque?", "Was ist das Alter der Yeni-Moschee?", "Was ist das Alter der Neuen Moschee?"),
        ("de", "Warning Sign=Der Killer", "Who made the film Warning Sign?", "Wer drehte den Film „Das Warnschild“?", "Wer drehte den Film „Der Killer“?"),
        ("de", "Andechs Abbey=Kloster Andechs", "the age of Andechs Abbey", "das Alter der Abtei Andechs", "das Alter des Klosters Andechs"),
        ("de", "Holy Quran=Heiliger Koran", "Holy Quran is its name.", "Heiliger Qur'an ist sein Name.", "Heiliger Koran ist sein Name."),
        ("de", "order=Auftrag", "Open the order number.", "Öffnen Sie die Bestellnummer.", "Öffnen Sie die Auftragsnummer."),
        ("ru", "Red Square=Красная площадь", "We walked to Red Square.", "Мы шли к Алому скверу.", "Мы шли к Красной площади."),
        ("ru", "request=заявка", "Create a new request.", "Создайте новый запрос.", "Создайте новую заявку."),
        ("ru", "Munich=Мюнхен", "She lives in Munich.", "Она живёт в Munich.", "Она живёт в Мюнхене."),
        ("ko", "Munich=뮌헨", "Munich is a big city.", "뮤니크는 큰 도시입니다.", "뮌헨은 큰 도시입니다."),
        ("tr", "Munich=Münih", "She lives in Munich.", "O Munich'da yaşıyor.", "O Münih'te yaşıyor."),
        ("ja", "Munich=ミュンヘン", "She lives in Munich.", "彼女はミューニックに住んでいます。", "彼女はミュンヘンに住んでいます。"),
    ],
)  # fmt: skip
def test_a_name_takes_the_form_of_its_place(language, entry, source, before, after):
    assert fixed(language, entry, source, before).lines == [after]
    again = fixed(language, entry, source, after)
    assert (again.lines, again.changes()) == ([after], [])


def test_a_line_without_the_name_is_left_and_listed():
    result = fixed("de", "Stand on Zanzibar=Morgenwelt", "Describe Stand on Zanzibar.", "Gut.")
    assert (result.lines, result.corrections) == (["Gut."], [])
    assert [(one.line, one.expected) for one in result.unsure] == [(1, ["Morgenwelt"])]


def test_no_other_word_takes_the_place_of_a_name_that_was_left_out():
    target = "Die Regierung hat gestern einen neuen Plan vorgestellt."
    source = "The government presented a new plan in Munich yesterday."
    assert fixed("de", "Munich=München", source, target).lines == [target]


def test_an_address_is_no_name():
    target = "Siehe https://a.example/Munich"
    assert fixed("de", "Munich=München", "See Munich", target).lines[0].endswith("/Munich")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_all_else_stays_byte_for_byte(cli, encoding):
    Path("a").write_bytes(b"Nice \n\nTo Munich\nBye\n".decode().encode(encoding))
    Path("b").write_bytes("Schön \t\r\n\r\nNach  Munich\nTschüs".encode(encoding))
    flags = ["--encoding", encoding] * (encoding == "cp1252")
    write_lines("names.tsv", ["Munich\tMuenchen"])
    result = cli("fix", "a", "b", *PAIR, *flags, "--explain", "why.jsonl")
    assert result.stdout_bytes == "Schön \t\r\n\r\nNach  Muenchen\nTschüs".encode(encoding)
    assert "b:3: [-Munich-]{+Muenchen+}" in result.stderr
    assert json.loads(Path("why.jsonl").read_text())["new"] == "Muenchen"


def test_a_table_or_a_memory_is_corrected_in_its_target(cli):
    table = 'id\tGerman\tEnglish\nMunich\t"In ""{}"""\tIn Munich\n'
    Path("a.tsv").write_text(table.format("Munich"))
    assert cli("fix", "a.tsv", *PAIR).stdout == table.format("München")
    memory = (
        '<tmx><body><tu><tuv xml:lang="en"><seg>In Munich</seg></tuv>'
        '<tuv xml:lang="de"><seg>In <bpt i="1">x</bpt>{}<ept i="1">y</ept></seg></tuv></tu></body></tmx>'
    )
    Path("a.tmx").write_text(memory.format("Munich"))
    assert cli("fix", "a.tmx", *PAIR).stdout == memory.format("München")


def test_the_input_is_never_overwritten(cli):
    write_lines("a", ["Munich"])
    write_lines("b", ["Munich"])
    assert "overwrite" in cli("fix", "a", "b", *PAIR, "-o", "b", status=2).stderr


def test_translate_corrects_a_name_that_no_carrier_takes():
    def stubborn(lines):
        return ["Sie wohnen im Schloss Liebenzell."] * len(lines)

    translator = neint.Translator(stubborn, pair="en-de", dictionary="names.tsv")
    (translation,) = translator.explain(["They live in Liebenzell Castle."])
    assert translation.text == "Sie wohnen in der Burg Liebenzell."
    assert [name.carrier for name in translation.tags] == ["corrected"]
