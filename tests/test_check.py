"""`neint check`: wrong names with no reference. It fetches its taggers and its encoder once."""

import csv
import json

import pytest

import neint
from neint.files.lines import write_lines

pytestmark = pytest.mark.languages


@pytest.fixture
def check(tmp_path):
    def run(pair, *lines, **lists):
        for side, texts in zip(("source", "target"), zip(*lines, strict=True), strict=True):
            write_lines(tmp_path / side, texts)
        for name, rows in lists.items():
            write_lines(tmp_path / f"{name}.csv", rows)
        files = {name: tmp_path / f"{name}.csv" for name in lists}
        return list(neint.check(tmp_path / "source", tmp_path / "target", pair=pair, **files))

    return run


def told(findings):
    return [
        (one.kind, *(place and place.text for place in (one.source, one.target)))
        for one in findings
    ]


@pytest.mark.parametrize(
    ("pair", "source", "target"),
    [
        (
            "en-de",
            "Ms Merkel flew from Munich to the United States.",
            "Merkel flog von München in die USA.",
        ),
        ("en-de", "It is Germany's largest city.", "Es ist die größte deutsche Stadt."),
        ("en-fr", "Vladimir Putin visited London.", "Vladimir Poutine a visité Londres."),
        ("en-ru", "Then Kamala Harris landed at Heathrow.", "Затем Камала Харрис села в Хитроу."),
        ("en-ru", "We wrote to Google in Moscow.", "Мы написали в Google в Москве."),
        ("en-ja", "John Smith lives in Tokyo.", "ジョン・スミスは東京に住んでいます。"),
        ("zh-en", "习近平在北京会见了普京。", "Xi Jinping met Putin in Beijing."),
        ("zh-en", "美联储提高了利率。", "The Federal Reserve raised interest rates."),
        ("de-en", "Das Weiße Haus schwieg dazu.", "The White House did not comment."),
        (
            "en-es",
            "Well, I SMELL BLOOD. Slowly, he left.",
            "Bueno, HUELO SANGRE. Lentamente, se fue.",
        ),
        ("en-de", "", ""),
    ],
)
def test_a_right_translation_has_no_finding(check, pair, source, target):
    assert check(pair, (source, target)) == []


@pytest.mark.parametrize(
    ("pair", "source", "target", "finding"),
    [
        (
            "en-de",
            "They flew to Niger.",
            "Sie flogen nach Nigeria.",
            ("changed", "Niger", "Nigeria"),
        ),
        (
            "en-de",
            "He lives in Dublin now.",
            "Er lebt jetzt in Lublin.",
            ("changed", "Dublin", "Lublin"),
        ),
        (
            "en-de",
            "We met Ann Johnson.",
            "Wir trafen Ann Johnston.",
            ("changed", "Ann Johnson", "Ann Johnston"),
        ),
        (
            "en-de",
            "We met Michael Smith.",
            "Wir trafen Peter Smith.",
            ("changed", "Michael Smith", "Peter Smith"),
        ),
        ("zh-en", "他访问了奥地利。", "He visited Australia.", ("changed", "奥地利", "Australia")),
        (
            "en-de",
            "Angela Merkel opened the fair.",
            "Die Messe wurde eröffnet.",
            ("missing", "Angela Merkel", None),
        ),
        (
            "de-en",
            "Die Messe wurde eröffnet.",
            "Barack Obama opened the fair.",
            ("added", None, "Barack Obama"),
        ),
        (
            "en-ru",
            "We met John Smith.",
            "Мы встретили John Smith.",
            ("untranslated", "John Smith", "John Smith"),
        ),
        ("zh-en", "他住在北京。", "He lives in 北京.", ("untranslated", "北京", "北京")),
    ],
)
def test_each_kind_of_wrong_name_is_found_and_placed(check, pair, source, target, finding):
    (found,) = check(pair, (source, target))
    assert told([found]) == [finding]
    for place, line in ((found.source, source), (found.target, target)):
        assert place is None or line[place.start : place.end] == place.text


def test_a_known_place_comes_with_its_right_name(check):
    (found,) = check("en-de", ("They flew to Austria.", "Sie flogen nach Australien."))
    assert found.expected == ("Österreich",)


def test_the_rarer_of_two_spellings_is_found_and_an_ending_is_none(check):
    found = check(
        "en-ru",
        ("Then Mr Matheson left.", "Затем Матсон ушёл."),
        ("Then Mr Matheson spoke.", "Затем выступил Матесон."),
        ("We thanked Mr Matheson.", "Мы поблагодарили Матесона."),
    )
    assert [(one.line, one.kind, one.target.text, one.expected) for one in found] == [
        (1, "inconsistent", "Матсон", ("Матесон",))
    ]


def test_a_dictionary_is_held_to_in_any_form(check):
    found = check(
        "en-de",
        ("Munich is big.", "In Munich ist viel los."),
        ("Munich's mayor spoke.", "Münchens Bürgermeister sprach."),
        ("She flew to Kyiv.", "Sie flog nach Kiew."),
        ("Who directed The Shadow Rising?", "Wer drehte Der Schatten Steigt?"),
        dictionary=[
            "source,target,status",
            "Munich,München,",
            "Kyiv,Kiew,forbidden",
            "The Shadow Rising,Drohende Schatten,",
        ],
    )
    assert [(one.line, one.kind) for one in found] == [
        (1, "dictionary"),
        (3, "dictionary"),
        (4, "dictionary"),
    ]
    assert [one.target.text for one in found[:2]] == ["Munich", "Kiew"]


def test_a_name_list_speaks_for_a_translation(check):
    line = "We met Karol Wojtyla.", "Wir trafen Johannes Paul."
    assert check("en-de", line)
    assert check("en-de", line, names=["Karol Wojtyla,Johannes Paul"]) == []


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("a.en", ["All is well.", "", "=Munich <b>is</b> big."])
    write_lines("a.de", ["Alles ist gut.", "", "=🙂 Munich <b>ist</b> groß."])
    write_lines("names.csv", ["Munich,München"])
    return "a.en", "a.de", "--dictionary", "names.csv"


def test_the_command_reads_like_a_linter(files, cli):
    result = cli("check", *files, status=1)
    assert result.stdout == 'a.de:3:4: dictionary "Munich" is left as it is; expected "München"\n'
    assert "1 finding in 3 lines" in result.stderr
    assert cli("check", *files[:2]).stdout == ""


def test_findings_are_written_as_json_a_table_and_a_page(files, cli, tmp_path):
    reports = "--report", "r.csv", "--report", "r.html"
    assert json.loads(cli("check", *files, "--json", *reports, status=1).stdout) == {
        "line": 3,
        "kind": "dictionary",
        "source": {"start": 1, "end": 7, "text": "Munich"},
        "target": {"start": 3, "end": 9, "text": "Munich"},
        "expected": ["München"],
    }
    (row,) = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert (row["expected"], row["source line"][:2]) == ("München", "'=")
    assert "&lt;b&gt;ist" in (tmp_path / "r.html").read_text()


def test_one_file_may_hold_both_sides(files, cli):
    write_lines("both.tsv", ["Munich is big.\tMunich ist groß."])
    assert cli("check", "both.tsv", "--pair", "en-de", *files[2:], status=1).stdout.startswith(
        "both.tsv:1:1:"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.en"], "one side"),
        (["a.en", "names.csv", "--pair", "en-de"], "lines"),
        (["a.en", "absent.de"], "Cannot read"),
        (["a.en", "a.de", "--report", "r.pdf"], "must end in"),
        (["a.en", "a.de", "--dictionary", "names.csv", "--report", "names.csv"], "names.csv"),
    ],
)
def test_a_check_that_cannot_run_has_status_2(files, cli, arguments, message):
    assert message in cli("check", *arguments, status=2).stderr
