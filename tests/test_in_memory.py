"""Lines, mappings and classes in the place of files give what the files give."""

import pytest

import neint
from neint.files.lines import read_lines, write_lines
from neint.files.several import are_paths
from neint.methods.base import Method, Needs

SOURCE = ["We flew to Munich.", "", "Anna Becker likes Rome."]
OUTPUT = ["Wir flogen nach Munich.", "", "Anna Becker mag Rom."]
RIGHT = ["Wir flogen nach München.", "", "Anna Becker mag Rom."]
NAMES = {"Munich": "München"}


def test_check_and_fix(tmp_path):
    for name, lines in (("a.en", SOURCE), ("a.de", OUTPUT), ("n.tsv", ["Munich\tMünchen"])):
        write_lines(tmp_path / name, lines)
    of_files = neint.check(tmp_path / "a.en", tmp_path / "a.de", dictionary=tmp_path / "n.tsv")
    with (tmp_path / "a.de").open() as opened:
        in_memory = neint.check(iter(SOURCE), opened, pair="en-de", dictionary=NAMES)
    assert list(in_memory) == list(of_files) != []
    assert neint.fix(SOURCE, OUTPUT, pair="en-de", dictionary=NAMES).lines == RIGHT


def test_evaluate_takes_one_text_or_several():
    options = {"pair": "en-de", "source": SOURCE, "dictionary": NAMES}
    named = neint.evaluate({"old": OUTPUT, "new": RIGHT}, reference=RIGHT, **options).results
    alone = neint.evaluate(OUTPUT, reference=[RIGHT], **options).results
    assert [one.name for one in named.systems] == ["old", "new"]
    assert alone.systems[0].bleu == named.systems[0].bleu < named.systems[1].bleu


def test_a_misspelt_path_is_not_taken_for_a_line(cli):
    flags = "--pair", "en-de", "--reference", "no such reference"
    assert (
        "Cannot read no such output" in cli("evaluate", "no such output", *flags, status=2).stderr
    )
    assert are_paths(["absent.de"])
    assert are_paths(["absent"])
    assert not are_paths(["Guten Tag.", "王伟来了。", "See example.org"])


def test_align_and_statistics():
    assert len(neint.align(SOURCE, RIGHT, pair="en-de").links) == len(SOURCE)
    assert neint.corpus_statistics(SOURCE, lang="en")[0].sentences == 2


def test_rows_can_forbid_and_keep():
    rows = [("Munich", "Monaco", "FORBIDDEN"), ("Munich", "München"), ("Rome", None)]

    def careless(lines):
        return [line.replace("Munich", "Monaco").replace("Rome", "Rom") for line in lines]

    found = neint.Translator(careless, pair="en-de", dictionary=rows).translate(SOURCE)
    assert found == ["We flew to München.", "", "Anna Becker likes Rome."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": ["a\nb", "", ""]}, "source, line 1: a line cannot hold a line break"),
        ({"source": SOURCE[:1]}, "<source>"),
        ({"dictionary": ["Munich"]}, "A name is a source, a target"),
        ({"dictionary": [("a", "b", "CITTY")]}, "Unknown type"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(neint.UserError, match=message):
        neint.check(**{"source": SOURCE, "translation": OUTPUT, "pair": "en-de"} | arguments)


def test_compare_takes_lines_and_a_class(run, toy_settings, monkeypatch):
    monkeypatch.setattr("neint.methods._REGISTERED", {})

    class Upper(Method):
        needs = Needs()

        def encode(self, source, vocabulary):
            return [vocabulary.subwords.encode(source.text.upper())]

    parts = ("train", "dev", "test")
    lines = {part: [list(read_lines(file)) for file in toy_settings[part]] for part in parts}
    names = [tuple(row.split("\t")) for row in read_lines(toy_settings["names"])]
    settings = toy_settings | lines | {"pair": "zh-en", "names": names}
    done = neint.compare(out=run, methods=[Upper], **settings)
    assert [step for step in done.steps if step.startswith(("read", "train"))] == ["train upper"]
    assert [one.name for one in done.results.systems] == ["baseline", "upper"]
    assert len(neint.Translator(run / "models/upper").translate(["王伟访问了冰岛。"])) == 1
