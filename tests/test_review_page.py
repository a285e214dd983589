"""The review page, in headless Chromium."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

import neint
from neint.evaluation.details import Details, Line, Marked, Missed, Shown
from neint.evaluation.human import Action, Review
from neint.files.lines import read_lines, write_lines
from neint.runtime.errors import UserError
from neint.text.sentence import Span


@contextmanager
def serving(run, **options):
    with neint.review(run, **options) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def press(page, *keys):
    """As a person does, who sees each item first."""
    for key in keys:
        page.keyboard.press(key)
        page.evaluate("queue")


def saved(page, count):
    expect(page.locator("#status")).to_contain_text(re.compile(f"^{count} of"))


def test_reviewing_by_keys_is_blind_saved_and_resumable(page, run, cli):
    with serving(run) as server:
        page.goto(server.url)
        expect(page.locator("#status")).to_contain_text(re.compile("^0 of"))
        outputs = page.locator(".output").count()
        for _ in range(outputs):
            press(page, "y")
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


PEOPLE = ["Angela Merkel", "Barack Obama", "Emmanuel Macron", "Theresa May"]


@pytest.fixture
def vendors(tmp_path, monkeypatch):
    """The arguments to review two files, with no reference. Each line has one name."""
    monkeypatch.chdir(tmp_path)
    write_lines("source.en", [f"{name} spoke, " + "and spoke " * 150 for name in PEOPLE])
    for vendor in ("first", "second"):
        write_lines(
            vendor, [f"{name} sprach {len(vendor)} " + "und sprach " * 150 for name in PEOPLE]
        )
    return {"run": ["first", "second"], "source": "source.en", "pair": "en-de"}


def open_page(page, server):
    page.goto(server.url)
    page.evaluate("queue")


def test_any_files_are_reviewed_and_verdicts_outlast_a_new_output(page, vendors, cli):
    with serving(**vendors) as server:
        open_page(page, server)
        expect(page.locator("h1")).to_have_text("Is the person Angela Merkel translated correctly?")
        press(page, "y", "y", "n", "n")
        flags = "--source", "source.en", "--pair", "en-de", "--results", "--json"
        scores = json.loads(cli("review", "first", "second", *flags).stdout)
    assert [(one["entities"], one["ne_match"]["all"], one["automatic"]) for one in scores] == [
        (2, 50, None)
    ] * 2

    write_lines("second", [*list(read_lines("second"))[:1], "Obama", "Macron", "May"])
    with serving(**vendors) as server:
        open_page(page, server)
        saved(page, 3)


def test_a_stale_tab_is_refused_and_brought_up_to_date(page, vendors):
    with serving(**vendors) as server:
        other = page.context.new_page()
        open_page(page, server)
        open_page(other, server)
        press(page, "y", "y")
        press(other, "n")
        expect(other.locator("#error")).to_contain_text("another tab")
        saved(other, 2)
        assert server.review.view(0)["entities"][0]["verdicts"] == [True, True]
        press(other, "n")
        saved(other, 3)
        expect(other.locator("#error")).to_be_hidden()


def test_everything_can_be_undone_and_a_double_click_is_one(page, vendors):
    with serving(**vendors) as server:
        open_page(page, server)
        untouched = server.review.view(0)
        page.get_by_role("button", name="Not a name").dblclick()
        page.evaluate("queue")
        assert [len(server.review.view(n)["entities"]) for n in (0, 1)] == [0, 1]
        press(page, "u", "y", "ArrowLeft")
        judged = server.review.view(0)
        page.evaluate(
            "() => { const name = $('#source .current').firstChild;"
            " getSelection().setBaseAndExtent(name, 0, name, 6) }"
        )
        press(page, "p")
        expect(page.locator("#source .current")).to_have_text("Angela")
        press(page, "Control+z")
        assert server.review.view(0) == judged != untouched
        press(page, "u")
        assert server.review.view(0) == untouched


def test_an_open_tab_goes_on_after_a_restart_where_it_stopped(page, vendors):
    page.set_viewport_size({"width": 1366, "height": 641})
    with serving(**vendors) as server:
        open_page(page, server)
        press(page, "ArrowRight", "y", "y")
        expect(page.locator("#source .current")).to_be_in_viewport()
        expect(page.locator(".output.current")).to_be_in_viewport()
    press(page, "y", "ArrowLeft", "ArrowRight")
    expect(page.locator("#error")).to_be_in_viewport()
    with serving(**vendors) as restarted:
        assert restarted.url == server.url
        press(page, "y")
        saved(page, 3)
        open_page(page, restarted)
        expect(page.locator("#place")).to_have_text("Sentence 3 of 4")
        expect(page.locator("#skipped")).to_have_text("1 skipped")
        press(page, "s")
        expect(page.locator("#place")).to_have_text("Sentence 1 of 4")


def test_no_key_acts_on_an_item_that_was_not_seen(page, vendors):
    with serving(**vendors) as server:
        open_page(page, server)
        held = []
        page.route("**/actions", lambda route: held.append(route), times=1)
        for _ in range(4):
            page.keyboard.press("y")
        expect(page.locator("#error")).to_contain_text("Waiting")
        held[0].continue_()
        page.evaluate("queue")
        saved(page, 1)
        expect(page.locator("#error")).to_be_hidden()


def test_keys_work_in_a_cyrillic_layout(page, vendors):
    with serving(**vendors) as server:
        open_page(page, server)
        page.dispatch_event("body", "keydown", {"key": "н", "code": "KeyY", "bubbles": True})
        saved(page, 1)


def test_a_busy_port_gets_advice(vendors):
    with (
        socket.create_server(("127.0.0.1", 0)) as busy,
        pytest.raises(UserError, match="another --port"),
    ):
        neint.review(**vendors, port=busy.getsockname()[1]).__enter__()


def test_ctrl_c_leaves_an_unfinished_review_blind(vendors):
    start = (
        "import signal, neint.cli; signal.signal(2, signal.default_int_handler); neint.cli.main()"
    )
    command = [
        sys.executable,
        "-c",
        start,
        "review",
        "first",
        "second",
        "--source=source.en",
        "--pair=en-de",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        urlopen(process.stderr.readline().split()[1])
        process.send_signal(signal.SIGINT)
        shown, said = process.communicate()
    assert (process.returncode, shown) == (0, "")
    assert "8 verdicts are left" in said
