"""Subtitles, XLIFF and HTML through `translate`, `check`, `fix` and `evaluate`.

What neint writes is read by other parsers than its own.
"""

import io
import json
import re

import html5lib
import pytest
import srt
import webvtt
from lxml import etree

import neint
from neint.files.documents import FORMATS, read_document
from neint.files.lines import write_lines
from neint.runtime.errors import UserError

NAMES = {"New York": "Neu-Amsterdam", "Munich": "München", "Smith Brothers": "Smith & <Söhne>"}
WORDS = {"She": "Sie", "lives": "wohnt", "Hello": "Hallo", "house": "Haus", "red": "rote"}
CUE = "1\n00:00:01,000 --> 00:00:02,000\n"
XLIFF_1 = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
 <file original="a" source-language="en" datatype="plaintext"{language}><body>
{units}
 </body></file>
</xliff>
"""
XLIFF_2 = (
    '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">'
    '<file id="f">{units}</file></xliff>'
)


def word_for_word(lines):
    return [re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), line) for line in lines]


@pytest.fixture(autouse=True)
def names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("names.tsv", map("\t".join, NAMES.items()))


def saved(name, text, encoding="utf-8"):
    with open(name, "w", encoding=encoding, newline="") as file:  # noqa: PTH123
        file.write(text)
    return name


def translated(name, text, function=word_for_word):
    translator = neint.Translator(function, pair="en-de", dictionary="names.tsv")
    return translator.translate_document(saved(name, text)).content.decode()


def xliff(units, language=""):
    return XLIFF_1.format(units=units, language=language)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("She lives in New\nYork now", "Sie wohnt in Neu-Amsterdam\nnow"),
        ("{\\an8}<i>She lives in <b>Munich</b></i>", "{\\an8}<i>Sie wohnt in <b>München</b></i>"),
        ("- Hello\n- She lives", "- Hallo\n- Sie wohnt"),
        ("<i>Hello!</i>\nShe lives", "<i>Hallo!</i>\nSie wohnt"),
        ("♪ ♪", "♪ ♪"),
    ],
)
def test_a_cue_keeps_its_tags_and_lines(source, target):
    assert translated("a.srt", f"{CUE}{source}\n") == f"{CUE}{target}\n"


def test_webvtt_keeps_its_notes_and_ids_and_escapes_names():
    head = "WEBVTT\r\n\r\nNOTE She lives\r\n\r\nHello\r\n00:01.000 --> 00:02.000 align:start\r\n"
    output = translated("a.vtt", f"{head}<v Ann>Hello Smith Brothers &amp; you\r\n")
    assert output == f"{head}<v Ann>Hallo Smith &amp; &lt;Söhne&gt; &amp; you\r\n"


def test_html_changes_only_in_its_prose():
    page = (
        '<!doctype html><html lang="{}"><title>{}</title><script>She = "<p>lives"</script>'
        '<p title="Hello">{} <a href="/She?a=1&amp;b">{}</a>.<br>{} <code>She</code>, '
        '<span translate="no">New <b>York</b></span> <img alt="red"><!-- Hello -->'
        '<div translate="no">Hello <p translate="yes">{}</p></div><pre>She  lives</pre>'
    )
    source = page.format("en", "Hello", "She lives in", "Smith Brothers", "Hello", "house")
    target = ("de", "Hallo", "Sie wohnt in", "Smith &amp; &lt;Söhne&gt;", "Hallo", "Haus")
    assert translated("a.html", source) == page.format(*target)


def test_tags_that_are_left_open_or_nest_very_deep():
    assert translated("a.html", "<p>Hello <code>She</p>She") == "<p>Hallo <code>She</p>Sie"
    deep = "<b>" * 2000 + "{}" + "</b>" * 2000
    assert translated("a.html", deep.format("Hello")) == deep.format("Hallo")


def test_a_name_that_a_tag_cuts_is_one_name():
    output = translated("a.html", "<p>She lives in <b>New</b> York.</p>")
    assert output == "<p>Sie wohnt in <b>Neu</b>-Amsterdam.</p>"


def test_tags_follow_their_words():
    def reordering(lines):
        return ["Den Hund hat das Kind gesehen."] * len(lines)

    output = translated("a.html", "<p>The <b>child</b> saw the <i>dog</i>.</p>", reordering)
    assert output == "<p>Den <i>Hund</i> hat das <b>Kind</b> gesehen.</p>"


@pytest.mark.parametrize(
    "spoil",
    [
        str,
        str.lower,
        lambda line: re.sub(r"VAR\d", "", line),
        lambda line: re.sub(r"VAR\d", r"\g<0> \g<0>", line),
        lambda line: " ".join(reversed(line.split())),
    ],
)
def test_variables_and_addresses_come_back_once_each(spoil):
    source = "Hello {name}, %s lives at https://a.example/red?x=1&amp;y <x id='1'/> for %d days"
    unit = f'<trans-unit id="1"><source>{source}</source></trans-unit>'
    output = translated("a.xlf", xliff(unit), lambda lines: list(map(spoil, word_for_word(lines))))
    target = etree.fromstring(output.encode()).find(".//{*}target")
    text = "".join(target.itertext())
    assert [text.count(one) for one in ("{name}", "https://a.example/red?x=1&y")] == [1, 1]
    assert re.findall("%.", text) == ["%s", "%d"]
    assert len(target) == 1
    assert "var" not in text.lower()


def test_xliff_gets_the_targets_that_it_lacks():
    units = """
  <trans-unit id="1">
   <source>She lives in <g id="1">Munich</g></source>{}
   <note>Hello</note>
  </trans-unit>
  <trans-unit id="2"><source>Hello</source><target state="final">Grüß dich</target></trans-unit>
  <trans-unit id="3"><source>Hello</source><target state="new"{}</trans-unit>
  <group translate="no"><trans-unit id="4"><source>Hello</source></trans-unit></group>"""
    new = '\n   <target>Sie wohnt in <g id="1">München</g></target>', ">Hallo</target>"
    expected = xliff(units.format(*new)).replace("<file ", '<file target-language="de" ')
    assert translated("a.xlf", xliff(units.format("", "/>"))) == expected


def test_xliff_2_spares_what_is_marked_so():
    source = '<sm id="1" translate="no"/>She<em startRef="1"/> lives <mrk translate="no">red</mrk>'
    unit = f'<unit id="u"><segment><source>{source}</source></segment></unit>'
    output = translated("a.xlf", XLIFF_2.format(units=unit))
    assert f"<target>{source.replace('lives', 'wohnt')}</target>" in output
    assert etree.fromstring(output).get("trgLang") == "de"


def test_a_page_keeps_the_encoding_that_it_declares():
    saved("a.html", '<meta charset="windows-1252"><p>Hello café</p>', "cp1252")
    translator = neint.Translator(lambda lines: ["Plzeň café"] * len(lines), pair="en-de")
    content = translator.translate_document("a.html").content
    assert html5lib.parse(content).find(".//{*}p").text == "Plzeň café"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", "Hello\n", "no subtitles"),
        ("a.xlf", "<xliff><file>", "as XML: no element found"),
        ("a.xlf", "<tmx/>", "no XLIFF"),
        ("a.xlf", '<!DOCTYPE x [<!ENTITY a "aa">]><xliff>&a;</xliff>', "declares entities"),
        ("a.xlf", "<xliff>" + "<g>" * 999, "too deeply"),
        ("a.html", "<p>" + "a " * 60_000, "passage 1: longer than the limit"),
    ],
    ids=range(6),
)
def test_a_bad_document_is_refused(name, text, message):
    with pytest.raises(UserError, match=message):
        read_document(saved(name, text), None)


def test_check_names_the_cue_and_fix_keeps_its_tags(cli):
    second = "\n2\n00:00:03,000 --> 00:00:04,000\n"
    saved("a.srt", f"{CUE}Hello\n{second}She lives in New York now.\n")
    saved("b.srt", f"{CUE}Hallo\n{second}Sie wohnt in <i>New\nYork</i> jetzt.\n")
    given = "a.srt", "b.srt", "--pair", "en-de", "--dictionary", "names.tsv"
    finding = json.loads(cli("check", *given, "--json", status=1).stdout)
    assert (finding["line"], finding["unit"], finding["target"]["text"]) == (7, "cue 2", "New York")
    fixed = cli("fix", *given).stdout
    assert fixed == f"{CUE}Hallo\n{second}Sie wohnt in <i>Neu-Amsterdam</i>\njetzt.\n"


def test_one_xliff_is_checked_fixed_and_scored(cli):
    units = (
        '<trans-unit id="a"><source>I like Smith Brothers in Munich.</source>'
        '<target state="final">Ich mag <g id="1">{}</g> in {}.</target></trans-unit>'
        '<trans-unit id="b"><source>Munich</source></trans-unit>'
    )
    wrong = xliff(units.format("Smith Brothers", "Munich"), ' target-language="de"')
    saved("a.xlf", wrong)
    assert [one.unit for one in neint.check("a.xlf", dictionary="names.tsv")] == ["unit a"] * 2
    cli("fix", "a.xlf", "--dictionary", "names.tsv", "-o", "b.xlf")
    right = xliff(units.format("Smith &amp; &lt;Söhne&gt;", "München"), ' target-language="de"')
    assert read_document("b.xlf", None).file.text == right
    report = neint.evaluate(["a.xlf", "b.xlf"], reference="b.xlf", source="b.xlf", pair="en-de")
    before, after = report.results.systems
    assert before.ne_accuracy["all"] < after.ne_accuracy["all"] == 100


def parsed(suffix, content):
    """Time codes or elements, with the source's text."""
    text = content.decode("utf-8-sig")
    if suffix == ".srt":
        return [(cue.index, cue.start, cue.end, cue.content) for cue in srt.parse(text)]
    if suffix == ".vtt":
        cues = webvtt.from_buffer(io.StringIO(text))
        return [(cue.identifier, cue.start, cue.end, cue.raw_text) for cue in cues]
    units = etree.fromstring(content).iter("{*}trans-unit", "{*}segment")
    return [
        (
            dict(unit.attrib),
            etree.tostring(unit.find("{*}source"), method="text", encoding=str).strip(),
        )
        for unit in units
    ]


def test_real_files_pass_through_whole(data):
    files = [path for path in sorted(data.glob("formats/*/*")) if path.suffix in FORMATS]
    assert len(files) > 20
    for path in files:
        pair = read_document(path, None).pair
        tag = pair.tag if pair else "en-de"
        copy = neint.Translator(list, pair=tag).translate_document(path).content
        assert parsed(path.suffix, copy) == parsed(path.suffix, path.read_bytes()), path
        if path.suffix in (".srt", ".vtt"):
            assert copy == path.read_bytes()
        # Into another language every unit is written anew, with all its tags.
        loud = neint.Translator(lambda lines: [f"{one} ja" for one in lines], pair="en-nl")
        content = loud.translate_document(path).content
        assert [one[:-1] for one in parsed(path.suffix, content)] == [
            one[:-1] for one in parsed(path.suffix, copy)
        ]
        saved(f"out{path.suffix}", content.decode())
        for unit, old in zip(
            read_document(f"out{path.suffix}", None).units,
            read_document(path, None).units,
            strict=True,
        ):
            tags = [
                sorted(one.raw for one in side.marks if one.raw.startswith(("<", "{", "%")))
                for side in (unit.target, old.source)
            ]
            assert tags[0] == tags[1] or not old.source.has_words, (path, unit.label)
