"""The report and the review page, in headless Chromium."""

import json
import os
import re
import shutil
import threading
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

import neint
from neint.evaluation.details import Details, Line, Marked, Missed, Shown
from neint.evaluation.human import Action, Review
from neint.files.lines import write_lines
from neint.runtime.errors import UserError
from neint.text.sentence import Span

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture
def page():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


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
            line.locator(".outputs > div").last,
        )
        missed = {text.strip() for text in baseline.locator(".miss").all_inner_texts()}
        assert any(name in tagreplace.locator("p").inner_text() for name in missed)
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


@contextmanager
def serving(run):
    with neint.review(run) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def test_reviewing_by_keys_is_blind_saved_and_resumable(page, run, cli):
    with serving(run) as server:
        page.goto(server.url)
        expect(page.locator("#status")).to_contain_text(re.compile("^0 of"))
        outputs = page.locator(".output").count()
        for _ in range(outputs):
            page.keyboard.press("y")
        expect(page.locator("#status")).to_contain_text(re.compile(f"^{outputs} of"))
        assert [one.ne_match["all"] for one in server.review.scores()] == [100] * 5

        before = sum(len(server.review.view(n)["entities"]) for n in range(len(server.review)))
        page.keyboard.press("x")
        page.evaluate("queue")
        assert (
            sum(len(server.review.view(n)["entities"]) for n in range(len(server.review)))
            == before - 1
        )
        page.evaluate(
            "() => { const last = $('#source').lastChild;"
            "getSelection().setBaseAndExtent(last, last.length - 1, last, last.length) }"
        )
        page.keyboard.press("l")
        expect(page.locator("#source .current")).to_have_text(re.compile("^[。？]$"))

        for path in ("", "sentences"):
            sent = urlopen(server.url + path).read().decode()
            assert not re.search("baseline(?![;:])|factors|tagreplace", sent)
        with pytest.raises(HTTPError, match="404"):
            urlopen(f"http://127.0.0.1:{server.server_port}/sentences")
        with pytest.raises(UserError, match="Another review"), neint.review(run):
            pass
        order = server.review.view(0)["outputs"]

    page.keyboard.press("y")
    expect(page.locator("#error")).to_contain_text("Not saved")
    with serving(run) as server:
        page.goto(server.url)
        expect(page.locator("#status")).to_contain_text(re.compile(f"^{outputs} of"))
        assert server.review.view(0)["outputs"] == order
    assert [
        one["entities"] for one in json.loads(cli("review", run, "--results", "--json").stdout)
    ] == [1] * 5
    assert "Kappa" in cli("review", run, "--results").stdout


def test_human_scores_and_their_agreement_with_the_automatic_ones(tmp_path):
    def line(number):
        right = Shown(Marked(f"Ann {number}", []), ["Ann"], [])
        other = Shown(
            Marked(f"Anne {number}" if number < 10 else f"Bo {number}", []),
            [],
            [Missed("Ann", "PER", "")],
        )
        return Line(Marked(f"安{number}", [Span(0, 1, "PER")]), [], {"Ann": "安"}, [right, other])

    details = Details(test="test", systems=["a", "b"], lines=list(map(line, range(40))))
    review = Review(details, ["a", "b"], tmp_path / "journal")
    views = [review.view(sentence) for sentence in range(40)]
    assert 5 < sum(view["outputs"][0].startswith("Ann ") for view in views) < 35
    for sentence, view in enumerate(views):
        for output, text in enumerate(view["outputs"]):
            kind = "right" if text.startswith("Ann") else "wrong"
            review.act(Action(kind=kind, sentence=sentence, start=0, end=1, output=output))
    with (tmp_path / "journal").open("a") as journal:
        journal.write('\n{"kind": "wro')
    first, second = Review(details, ["a", "b"], tmp_path / "journal").scores()
    assert (first.ne_match["PER"], first.automatic, first.agreement) == (100, 100, 100)
    assert (second.ne_match["PER"], second.automatic, second.agreement, second.kappa) == (
        25,
        0,
        75,
        0,
    )
