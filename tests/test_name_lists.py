"""Name lists and dictionaries that were once misread, by people's hands or by a fuzzer's."""

import pytest
from openpyxl import Workbook

from ne_translator.names import Name, NameTable
from neint.files.name_lists import load_names, read_names, save_names
from neint.languages import Pair
from neint.runtime.errors import UserError

EN_DE = Pair.parse("en-de")
MUNICH, APPLE = Name("Munich", "München"), Name("Apple, Inc.", "Apple, Inc.")


@pytest.fixture
def dictionary(tmp_path):
    def read(text, suffix=".txt", pair=EN_DE):
        (path := tmp_path / f"names{suffix}").write_bytes(text.encode())
        return read_names(path, pair, is_dictionary=True)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nMunich;München\nApple, Inc.\n",
        '# Exported on Monday\n```csv\nMunich,München\n"Apple, Inc." ,\n```\n',
        "Munich\tMünchen\nApple, Inc.\n",
        "Munich \t Mu\u0308nchen\nApple,\xa0 Inc.\t\n",
        "en\tde\nMunich\tMünchen\nen\tde\nApple, Inc.\t\n",
        "Name\tGerman\tEnglish\nx\tMünchen\tMunich\ny\t\tApple, Inc.\n",
        "source_id\tsource\ttarget_id\ttarget\n1\tMunich\t2\tMünchen\n3\tApple, Inc.\t4\t\n",
        "Source language\tSource\tTarget\nen\tMunich\tMünchen\nen\tApple, Inc.\t\n",
        "Deutsch\tBegriff\tTyp\nMünchen\tMunich\n\tApple, Inc.\n",
    ],
    ids=[
        "sep",
        "remarks",
        "one-tab",
        "spaces",
        "joined",
        "languages",
        "ids",
        "codes",
        "half-known",
    ],
)
def test_the_same_entries(dictionary, text):
    assert dictionary(text) == [MUNICH, APPLE]


def test_names_to_keep_may_hold_commas(dictionary):
    for text in ('"Apple, Inc."\nNull\n#MeToo\n', "Apple, Inc.\t\nNull\t\n#MeToo\t\n"):
        assert dictionary(text) == [APPLE, Name("Null", "Null"), Name("#MeToo", "#MeToo")]
    assert dictionary("Munich,München\nNull\nNA\n", ".csv")[0] == MUNICH


def test_a_names_own_quotes_stay(dictionary):
    names = dictionary('"Weird Al" Yankovic,Al\n12" Records,12"-Records\n')
    assert [name.source for name in names] == ['"Weird Al" Yankovic', '12" Records']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Apple, Inc.\nNokia\nSony\n", "line 1: ',' may be a separator or part of a name"),
        ("Rome,Rom\nMunich,Mün\tchen\nMilan,Mailand\n", "line 2: a tab, where most lines have ','"),
        ("source,target\nWashington, D.C.,Washington\n", "line 2: 3 cells under a header of 2"),
        ("English,French\nMunich,Munich\n", "columns English and French, but the pair is en-de"),
        ("Rome,Rom\nMunich,#N/A\n", "line 2: the target is the spreadsheet error #N/A"),
        ("Munich=München\n", "line 1: '=' is no separator"),
        ("Rome,Rom\nMilan,Mailand\nMunich -> München\n", "line 3: '->' is no separator"),
        ("Red Otter，Roter Otter\n", "line 1: '，' is no separator"),
        ("source,translation_fr\nMunich,Munich\n", "columns translation_fr, but the pair"),
        ("Munich,Munich,EN,FR\n", "no entry of the pair en-de"),
        ("en,de-DE,de-CH\nGiessen,Gießen,Giessen\n", "does not say which is meant"),
        ('<?xml version="1.0"?>\n<tmx>\n', "a file named .tbx or .tmx"),
        ("Rome,Rom,LOC\nsource,target,type\nMilan,Mailand,LOC\n", "line 2: 'type' is not a type"),
        ('Rome,Rom\n"Mu\nnich",München\n', "line 2: a quote is not closed"),
        ("\n\nRome,Rom\n,München\n", "line 4: the source is missing"),
    ],
)
def test_what_could_be_misread_is_refused_by_its_line(dictionary, text, message):
    with pytest.raises(UserError, match=message):
        dictionary(text)


def test_an_unknown_type_under_a_header_is_warned_of(dictionary, capsys):
    assert dictionary("source,target,type\nMunich,München,Stadt\n") == [MUNICH]
    assert "line 2: 'Stadt' is not a type" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("好 好 [hao3] /good/\n", "holds no names"),
        ("李 李 [Li3] /Li/\n王 [Wang2\n", "line 2: not a CC"),
    ],
)
def test_faulty_cedict(dictionary, text, message):
    with pytest.raises(UserError, match=message):
        dictionary(text, pair=Pair.parse("zh-en"))


@pytest.mark.parametrize("text", ["``", "#\x1cx", "'=x\t'", '"""a"""\t-'])
def test_a_resumed_run_reads_its_own_copy_as_the_original(dictionary, tmp_path, text):
    save_names(copy := tmp_path / "copy.tsv", names := dictionary(text))
    assert read_names(copy, EN_DE, is_dictionary=True) == load_names(copy) == names


def test_a_spreadsheet_with_a_cover_and_a_cell_formatted_far_away(tmp_path, capsys):
    book = Workbook()
    book.active.append(["Our glossary"])
    hidden, names = book.create_sheet("Old"), book.create_sheet("Names")
    hidden.append(["Munich", "Monaco"])
    hidden.sheet_state = "hidden"
    names.append(MUNICH)
    names["XFD50000"].number_format = "0.0"
    book.save(path := tmp_path / "names.xlsx")
    assert read_names(path, EN_DE) == [MUNICH]
    assert "only the sheet 'Names' is read, and not: Sheet." in capsys.readouterr().err


@pytest.mark.parametrize(("suffix", "message"), [(".xls", "as .xlsx or"), (".xlsx", "Cannot read")])
def test_a_spreadsheet_that_cannot_be_read(dictionary, suffix, message):
    with pytest.raises(UserError, match=message):
        dictionary("Munich,München\n", suffix)


def test_all_of_cedict_reads(data):
    assert Name("伦敦", "London") in read_names(data / "names/cedict.txt.xz", Pair.parse("zh-en"))


def test_either_apostrophe_finds_a_name(dictionary):
    assert NameTable(dictionary("O’Brien,Obrien\n")).variants("O'Brien")[0].target == "Obrien"
