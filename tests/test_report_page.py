"""The pages of `evaluate` and `check`, in headless Chromium."""

import csv
import json
from itertools import pairwise

import pytest
from playwright.sync_api import expect

import neint
from neint.files.lines import write_lines

A4_WIDTH, PHONE_WIDTH = 718, 390
"""In CSS pixels. A4's is within margins of a centimetre."""


def test_the_report_needs_no_network_and_filters_sentences(page, finished_run):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (finished_run.folder / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("hybrid gets the most names right")
    titles = page.locator("figure:has(svg) h3").all_inner_texts()
    assert titles == [
        "Names against BLEU",
        "By type",
        "By training frequency",
        "Learning curves",
        "Time per step",
    ]
    expect(page.get_by_text("Why tagreplace misses names")).to_be_visible()

    lines = page.locator(".line")
    expect(lines).to_have_count(10)
    page.get_by_role("button", name="Show more").click()
    expect(lines).to_have_count(50)
    page.locator("select").select_option(label="tagreplace")
    page.get_by_role("button", name="Mended").click()
    for line in lines.all():
        baseline, tagreplace = (
            line.locator(".outputs > div").first,
            line.locator(".outputs > div", has_text="tagreplace"),
        )
        missed = set(baseline.locator(".miss bdi").all_inner_texts())
        assert missed - set(tagreplace.locator(".miss bdi").all_inner_texts())
    assert lines.count() > 5
    page.get_by_role("searchbox").fill("大学")
    assert 0 < lines.count() == lines.filter(has_text="大学").count()
    assert requests == [address]


def test_a_sentence_stays_text_and_is_marked_by_characters(page, tmp_path):
    text = "🙂 </script><img src=x onerror=alert(1)> Ann"
    write_lines(tmp_path / "good", [text])
    write_lines(tmp_path / "bad", ["nobody"])
    write_lines(
        tmp_path / "gold",
        [json.dumps({"text": text, "entities": [[len(text) - 3, len(text), "PER"]]})],
    )
    report = neint.evaluate(
        [tmp_path / "good", tmp_path / "bad"], pair="de-en", entities=tmp_path / "gold"
    )
    report.save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("button", name="Broken 1").click()
    expect(page.locator(".line p").first).to_have_text(text)
    expect(page.locator(".line mark.hit")).to_have_text("Ann")
    expect(page.locator("img")).to_have_count(0)


@pytest.fixture
def show(page, tmp_path):
    """Opens the report of some outputs. Each reference comes with its names and their types."""

    def open_report(pair, references, *outputs, source=None):
        gold = [
            {
                "text": text,
                "entities": [
                    [at := text.rindex(name), at + len(name), type] for name, type in names
                ],
            }
            for text, *names in references
        ]
        write_lines(tmp_path / "gold", map(json.dumps, gold))
        write_lines(tmp_path / "source", source or [])
        paths = [tmp_path / f"a-system-with-a-long-name-{n}.txt" for n in range(len(outputs))]
        for path, lines in zip(paths, outputs, strict=True):
            write_lines(path, lines)
        report = neint.evaluate(
            paths, pair=pair, entities=tmp_path / "gold", source=source and tmp_path / "source"
        )
        report.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return report

    return open_report


@pytest.mark.parametrize("has_source", [False, True])
def test_a_mark_lands_on_the_name_that_counted(page, show, has_source):
    britain, diddy = "Großbritanniens Ziel ist Großbritannien", "P. Diddy oder Diddy"
    references = [
        ("nach Großbritannien", ("Großbritannien", "LOC")),
        (diddy, ("P. Diddy", "PER"), ("Diddy", "PER")),
    ]
    show(
        "en-de",
        references,
        [britain, diddy],
        source=["to Britain", "P. Diddy or Diddy"] if has_source else None,
    )
    first, second = page.locator(".line p .text").all()
    assert first.evaluate("text => text.firstChild.textContent") == "Großbritanniens Ziel ist "
    expect(second.locator("mark.hit")).to_have_text(["P. Diddy", "Diddy"])


def test_text_runs_in_its_languages_direction(page, show):
    line = "Google تفتح مكتبا في باريس"
    show("en-ar", [(line, ("باريس", "LOC"))], [line], source=["Google opens an office in Paris"])
    directions = page.locator(".line .text").evaluate_all(
        "all => all.map(one => getComputedStyle(one).direction)"
    )
    assert directions == ["ltr", "rtl", "rtl"]


def test_mended_names_are_listed_by_their_type(page, show):
    references = [("Ann came", ("Ann", "PER")), ("to Rome", ("Rome", "LOC"))]
    show("de-en", references, ["she came", "to town"], ["Ann came", "to Rome"])
    page.get_by_role("button", name="Mended 2").click()
    page.get_by_role("button", name="PER").click()
    expect(page.locator(".line")).to_have_count(1)
    expect(page.locator(".line .miss")).to_have_text("Ann PER")
    label = page.locator(".line mark.hit").evaluate(
        "one => getComputedStyle(one, '::after').content"
    )
    assert label == '"PER"'


def test_a_line_is_reached_at_once_and_found_without_its_accents(page, show):
    references = [
        (f"line {number} of Réunion" if number == 7 else f"line {number}",)
        for number in range(1, 1601)
    ]
    show("fr-en", references, [text for (text,) in references])
    page.get_by_label("Go to line").fill("1500")
    expect(page.locator(".line").first).to_contain_text("Line 1500")
    page.get_by_role("searchbox").fill("reunion")
    expect(page.locator(".line p mark.found")).to_have_text("Réunion")
    page.goto("about:blank")
    page.go_back()
    is_filtered = bool(page.get_by_role("searchbox").input_value())
    expect(page.locator(".line")).to_have_count(1 if is_filtered else 10)


def test_every_score_is_printed_and_can_be_read_on_a_phone(page, finished_run):
    page.goto((finished_run.folder / "report.html").as_uri())
    page.set_viewport_size({"width": A4_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    edges = page.locator("td, th").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().right)"
    )
    assert max(edges) <= A4_WIDTH

    page.emulate_media(media="screen")
    page.set_viewport_size({"width": PHONE_WIDTH, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH
    page.locator(".scroll").first.evaluate("one => one.scrollLeft = one.scrollWidth")
    assert page.locator(".scores tbody th").first.bounding_box()["x"] >= 0
    sizes = page.locator("svg text").evaluate_all(
        "all => all.map(one =>"
        " parseFloat(getComputedStyle(one).fontSize) * one.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(sizes) >= 10


def test_many_systems_have_their_own_colours_and_room_for_their_figures(page, show):
    references = [("Ann of Rome at Fiat", ("Ann", "PER"), ("Rome", "LOC"), ("Fiat", "ORG"))]
    show("de-en", references, *[["Ann of Rome at Fiat"]] * 14)
    assert (
        len(set(page.locator(".dot").evaluate_all("all => all.map(one => one.style.background)")))
        == 14
    )
    figures = page.locator("figure", has_text="By type").locator("svg text", has_text="100").all()
    tops = sorted(one.bounding_box()["y"] for one in figures[1:])
    size = figures[-1].bounding_box()["height"]
    assert all(below - above > 0.75 * size for above, below in pairwise(tops))


def test_the_page_follows_a_dark_theme(page, show):
    show("de-en", [("Ann", ("Ann", "PER"))], ["Ann"])

    def brightness(selector, property):
        colour = page.locator(selector).first.evaluate(f"one => getComputedStyle(one).{property}")
        return int(colour[len("rgb(") :].split(",")[0])

    page.emulate_media(color_scheme="dark")
    assert brightness(".card", "backgroundColor") < 64 < 128 < brightness("svg text", "fill")


def test_the_causes_agree_with_the_list_of_misses_and_say_what_to_do(page, finished_run):
    scores = next(one for one in finished_run.results.systems if one.name == "tagreplace")
    with (finished_run.folder / "missed/tagreplace.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert sum(int(row["misses"]) for row in rows) == sum(scores.miss_causes.values()) > 0
    page.goto((finished_run.folder / "report.html").as_uri())
    causes = page.locator(".card", has_text="Why tagreplace misses names")
    expect(causes.locator("td.advice")).to_have_count(len(scores.miss_causes))


def test_the_findings_page_marks_names_and_filters_by_kind(page, tmp_path):
    write_lines(tmp_path / "a.en", ["🙂 <img src=x> Munich is big.", "They flew to Niger."])
    write_lines(tmp_path / "a.de", ["🙂 <img src=x> Munich ist groß.", "Sie flogen nach Nigeria."])
    write_lines(tmp_path / "names.csv", ["Munich,München"])
    checked = neint.check(tmp_path / "a.en", tmp_path / "a.de", dictionary=tmp_path / "names.csv")
    checked.save(tmp_path / "findings.html")
    page.goto((tmp_path / "findings.html").as_uri())
    expect(page.locator("mark.bad")).to_have_text(["Munich", "Nigeria"])
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="Changed 1").click()
    expect(page.locator(".line:visible mark")).to_have_text(["Niger", "Nigeria"])
