"""Dictionaries and translation memories, as other tools export them."""

import pytest
from openpyxl import Workbook

from ne_translator.names import FORBIDDEN, Name
from neint.files.bitext import pair_of_files, sides
from neint.files.name_lists import read_names, write_names
from neint.languages import Pair
from neint.runtime.errors import UserError

MUNICH = Name("Munich", "München")


def tmx(*units):
    def unit(texts):
        return "".join(f'<tuv xml:lang="{c}"><seg>{t}</seg></tuv>' for c, t in texts.items())

    body = "".join(f"<tu>{unit(texts)}</tu>" for texts in units)
    return f'<?xml version="1.0"?><tmx version="1.4"><header/><body>{body}</body></tmx>'


TBX = """<martif type="TBX"><text><body><termEntry>
<langSet xml:lang="en-US"><tig><term>Munich</term></tig></langSet>
<langSet xml:lang="de">
<tig><term>Monaco</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<ntig><termGrp><term>München</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp></ntig>
</langSet></termEntry></body></text></martif>"""


@pytest.fixture
def dictionary(tmp_path):
    def read(text, suffix=".csv", pair="en-de", encoding="utf-8"):
        (path := tmp_path / f"names{suffix}").write_bytes(text.encode(encoding))
        return read_names(path, Pair.parse(pair), is_dictionary=True)

    return read


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ('"Munich","München","EN","DE"\n', ".csv"),
        ("Munich,Monaco,en,it\nMunich,München,en,de\nWien,Vienna,de,en\n", ".csv"),
        ("German (Germany),English (United States)\nMünchen,Munich\n", ".csv"),
        ("deu,eng\nMünchen,Munich\n", ".csv"),
        ("term,translation_fr,translation_de\nMunich,Munich,München\n", ".csv"),
        ("SourceTerm,TargetTerm,SourceLanguage\nMunich,München,en\nMonaco,München,it\n", ".csv"),
        ("en,de,fr\nMunich,München,\nLondon,,Londres\n,Köln,Cologne\n", ".csv"),
        ("en,de,German notes\nMunich,München,Stadt\n", ".csv"),
        ("Munich\tMünchen\tcapital of Bavaria\n", ".txt"),
        (tmx({"en": "Munich", "fr": "Munich", "de-DE": "München"}, {"en": "Rome"}), ".tmx"),
    ],
)
def test_the_same_entry(dictionary, text, suffix):
    assert dictionary(text, suffix) == [MUNICH]


def test_a_term_base_has_its_preferred_term_first_and_forbids_a_deprecated_one(dictionary):
    assert dictionary(TBX, ".tbx") == [MUNICH, Name("Munich", "Monaco", FORBIDDEN)]


@pytest.mark.parametrize("file", ["basic_good", "min_good", "core_structure_good"])
def test_real_term_bases(data, file):
    names = read_names(data / f"formats/tbx/{file}.tbx", Pair.parse("en-es"), is_dictionary=True)
    assert Name("black hole", "agujero negro") in names


def test_a_column_can_forbid(dictionary, tmp_path):
    text = "Forbidden,zh-CN,en-US\nTRUE,红獭公司,Red Beaver Co\nFALSE,红獭公司,Red Otter Ltd\n"
    right = Name("红獭公司", "Red Otter Ltd")
    assert dictionary(text, pair="zh-en") == [Name("红獭公司", "Red Beaver Co", FORBIDDEN), right]
    assert read_names(tmp_path / "names.csv", Pair.parse("zh-en")) == [right]


def test_a_row_with_tabs_may_start_with_a_lone_quote(dictionary):
    assert dictionary('"Munich\tMünchen\nRome\tRom\n', ".tsv")[0] == Name('"Munich', "München")


@pytest.mark.parametrize("suffix", [".csv", ".tmx"])
@pytest.mark.parametrize(
    ("pair", "target"),
    [
        ("en-zh-CN", "悉尼"),
        ("en-zh-Hans", "悉尼"),
        ("en-zh-TW", "雪梨"),
        ("en-pt-BR", "Sydney"),
        ("en-pt-PT", "Sidney"),
        ("en-zh", None),
        ("en-pt", None),
    ],
)
def test_the_variant_that_is_asked_for(dictionary, suffix, pair, target):
    row = {"en": "Sydney", "zh-TW": "雪梨", "zh-CN": "悉尼", "pt-PT": "Sidney", "pt-BR": "Sydney"}
    text = tmx(row) if suffix == ".tmx" else f"{','.join(row)}\n{','.join(row.values())}\n"
    if target:
        assert dictionary(text, suffix, pair) == [Name("Sydney", target)]
    else:
        with pytest.raises(UserError, match="does not say which is meant"):
            dictionary(text, suffix, pair)


def test_a_spreadsheets_escapes_and_formulas(tmp_path):
    book, path = Workbook(), tmp_path / "names.xlsx"
    book.active.append(["Munich_x000D_", "München"])
    book.save(path)
    assert read_names(path, Pair.parse("en-de"), is_dictionary=True) == [MUNICH]
    book.active["A1"] = "_xD800_"
    book.save(path)
    with pytest.raises(UserError, match="as a spreadsheet"):
        read_names(path, Pair.parse("en-de"), is_dictionary=True)
    book.active["A1"] = "Munich"
    book.active.append(["Rome", "=B1"])
    book.save(path)
    with pytest.raises(UserError, match="line 2: the target is a formula with no saved value"):
        read_names(path, Pair.parse("en-de"), is_dictionary=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_memory_as_tools_write_it(tmp_path, capsys, encoding):
    text = tmx(
        {"en": 'Okafor<ph type="lb"/>Munich', "de-DE-x-formal": "Okafor<ph>{1}</ph>München"},
        {"en": "only English"},
        {"en": "one&#xB;two", "de": "<bpt>&lt;b></bpt>ein<ept>&lt;/b></ept>s"},
    )
    (path := tmp_path / "memory.tmx").write_bytes(text.encode(encoding))
    source, target = sides([path, path], pair_of_files([path]), "utf-8")
    assert [*source.lines()] == ["Okafor Munich", "one two"]
    assert [*target.lines()] == ["Okafor München", "eins"]
    assert capsys.readouterr().err.count("1 lack a side of en-de") == 1


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_written_table_reads_back_and_holds_no_formula(tmp_path, suffix):
    names = [Name("=SUM(A1)", 'Apple, "Inc."', "ORG"), Name('"Al"', "-Al", "PER")]
    write_names(path := tmp_path / f"names{suffix}", Name._fields, names)
    assert read_names(path, Pair.parse("en-de"), is_dictionary=True) == names
    assert b"\n=SUM" not in path.read_bytes()
