import bz2
import gzip
import lzma
from hashlib import sha256

import pytest
from openpyxl import Workbook

from ne_translator.names import Name
from neint.experiment.demo import write_demo
from neint.files.checks import check_parallel, survey
from neint.files.limits import MAX_LINE
from neint.files.lines import read_lines, stored_lines, write_lines
from neint.files.name_lists import load_names, read_names, save_names
from neint.languages import Pair
from neint.runtime.errors import UserError

ZH_EN = Pair.parse("zh-en")
LINES = ["好，走吧？", "", "a\rb\u2028c\x85d\x0ce"]
TEXT = "\n".join(LINES) + "\n"


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("", TEXT.encode()),
        ("", TEXT.encode("utf-8-sig")),
        ("", TEXT.encode("utf-16")),
        ("", TEXT.replace("\n", "\r\n").encode()),
        ("", TEXT.rstrip("\n").encode()),
        (".gz", gzip.compress(TEXT.encode())),
        (".xz", lzma.compress(TEXT.encode())),
        (".bz2", bz2.compress(TEXT.encode())),
    ],
    ids=["clean", "bom", "utf-16", "crlf", "no-last-newline", "gz", "xz", "bz2"],
)
def test_files_as_people_save_them_read_as_the_clean_one(tmp_path, suffix, content):
    (path := tmp_path / f"text{suffix}").write_bytes(content)
    assert list(read_lines(path)) == LINES


def test_written_lines_read_back(tmp_path):
    write_lines(tmp_path / "out.gz", LINES)
    assert list(read_lines(tmp_path / "out.gz")) == LINES


def test_another_encoding_is_named_by_file_and_line(tmp_path):
    (path := tmp_path / "gbk.txt").write_bytes(b"plain\n" * 300_000 + "北京\n".encode("gbk"))
    with pytest.raises(UserError, match=r"gbk.txt, line 300001: .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "gbk"))[-1] == "北京"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ok\n" + b"x" * (MAX_LINE + 1), "line 2: longer than the limit of 100,000"),
        (b"ELF\0\1", "binary"),
        (gzip.compress(b"some text\n" * 99)[:-12], "Cannot read"),
    ],
    ids=["long", "binary", "truncated"],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    (path := tmp_path / "file").write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_lines(path))


ENGLISH = ["The council has decided that it will not be meeting this week."] * 20
GERMAN = ["Der Rat hat beschlossen, dass er in dieser Woche nicht tagen wird."] * 20
CHINESE = ["理事会决定本周不开会。"] * 20


@pytest.mark.parametrize(
    ("source", "target", "pair", "message"),
    [
        (ENGLISH, GERMAN[1:], "en-de", "a has 20 lines but b has 19"),
        (GERMAN, ENGLISH, "en-de", "swapped"),
        (ENGLISH, CHINESE, "zh-en", "swapped"),
        (GERMAN, ENGLISH, "zh-en", "a does not look like Chinese"),
    ],
)
def test_text_that_is_not_what_the_pair_says(source, target, pair, message):
    with pytest.raises(UserError, match=message):
        check_parallel(survey("a", source), survey("b", target), Pair.parse(pair))


NAMES = [
    Name("南", "Nan", "PER"),
    Name("华盛顿", "Washington, D.C.", "LOC"),
    Name("纳", "NA", None),
]


@pytest.mark.parametrize(
    "text",
    [
        "南\tNan\tPER\n华盛顿\tWashington, D.C.\tLOC\n纳\tNA\n",
        '南,Nan,per\n华盛顿,"Washington, D.C.",GPE\n纳,NA,\n',
        "Our names\n\nzh;en;type\n 南 ;Nan;Person\n\n华盛顿;Washington, D.C.;Location\n纳;NA;\n",
        'Type\tEnglish name\tChinese\nPER\t"Nan"\t南\nLOC\tWashington, D.C.\t华盛顿\n\tNA\t纳\n',
        ',南,,Nan,ＰＥＲ\r,华盛顿,,"Washington, D.C.",LOC.\r,纳,,NA\r',
    ],
    ids=["tabs", "commas", "title-and-header", "other-order", "old-mac-with-empty-columns"],
)
def test_name_lists_as_people_save_them(tmp_path, text):
    (path := tmp_path / "names.txt").write_text(text, encoding="utf-8")
    assert read_names(path, ZH_EN) == NAMES


def test_a_spreadsheet_of_names(tmp_path):
    book = Workbook()
    for row in [["Glossary"], ["Source", "Target", "Type"], *NAMES]:
        book.active.append(list(row))
    book.save(tmp_path / "names.xlsx")
    assert read_names(tmp_path / "names.xlsx", ZH_EN) == NAMES


def test_cedict_gives_its_proper_nouns_in_either_direction(tmp_path):
    entries = ["# a comment", "倫敦 伦敦 [Lun2 dun1] /London, a capital/", "好 好 [hao3] /good/"]
    write_lines(path := tmp_path / "cedict.txt", entries)
    assert read_names(path, ZH_EN) == [Name("伦敦", "London"), Name("倫敦", "London")]
    assert read_names(path, Pair.parse("en-zh"))[0] == Name("London", "伦敦")


def test_a_missing_target_is_an_order_in_a_dictionary_and_a_fault_in_a_list(tmp_path):
    write_lines(path := tmp_path / "names.tsv", ["南\tNan", "华为\t"])
    assert read_names(path, ZH_EN, is_dictionary=True)[1] == Name("华为", "华为")
    with pytest.raises(UserError, match="line 2: the target is missing"):
        read_names(path, ZH_EN)


def test_an_unquoted_comma_is_not_guessed_at(tmp_path):
    write_lines(path := tmp_path / "names.csv", ["南,Nan", "华盛顿,Washington, D.C."])
    with pytest.raises(UserError, match=r"line 2: 'D.C.' is not a type"):
        read_names(path, ZH_EN)


def test_saved_names_read_back_by_both_readers(tmp_path):
    names = [*NAMES, Name("艾尔", '"Al"'), Name("和", "=SUM(A1)"), Name("怪人", '"Weird" Al')]
    save_names(path := tmp_path / "names.tsv", names)
    assert "\t=" not in path.read_text("utf-8")
    assert load_names(path) == read_names(path, ZH_EN) == names


def test_the_demo_is_fixed_and_tests_names_that_training_never_saw(tmp_path, corpus):
    write_demo(tmp_path, ZH_EN, pairs=2500, test_lines=60)
    assert (tmp_path / "test.en").read_bytes() == (corpus / "test.en").read_bytes()
    train, test = ((corpus / f"{part}.en").read_text("utf-8") for part in ("train", "test"))
    places = [name.target for name in load_names(corpus / "names.tsv") if name.type == "LOC"]
    assert sum(place in test and place not in train for place in places) >= 10


def test_stored_lines_come_back_exactly_however_long(tmp_path):
    lines = [*LINES, "\ufeffa\r", "x" * 2 * MAX_LINE]
    write_lines(tmp_path / "stored", lines)
    assert list(stored_lines(tmp_path / "stored")) == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a\rb\r", ["a", "b"]),
        ("a\rb\rc\rd", [*"abcd"]),
        ("a\rb", ["a\rb"]),
        ("a\rb\rc\rd\n", ["a\rb\rc\rd"]),
    ],
)
def test_carriage_returns_end_lines_only_in_a_file_that_is_made_of_them(tmp_path, text, lines):
    (path := tmp_path / "text").write_bytes(text.encode())
    assert list(read_lines(path)) == lines


@pytest.mark.parametrize(
    ("encoding", "message"), [("hex", "Unknown"), ("utf-16", "Cannot read|not utf-16")]
)
def test_an_encoding_that_cannot_serve(tmp_path, encoding, message):
    (path := tmp_path / "text").write_bytes(b"plain text\n")
    with pytest.raises(UserError, match=message):
        list(read_lines(path, encoding))


def test_a_survey_samples_the_whole_file_and_has_its_sha256(tmp_path):
    write_lines(path := tmp_path / "text", map(str, range(12_345)))
    found = survey("a", read_lines(path))
    assert found[1:4] == (12_345, path.stat().st_size, sha256(path.read_bytes()).hexdigest())
    assert found.sample == list(map(str, range(0, 12_345, 16)))
