"""`serve`, asked by the vendors' real clients."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import deep_translator
import deepl
import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

import neint
from neint.web.requests import LARGEST_BODY

NAMES = {"Munich": "München", "Tom Baker": "Tomasz Piekarz"}
ASKED = {"source": "en", "target": "de"}


def copy(lines):
    return lines


@contextmanager
def serving(translator=copy, **options):
    options = {"pair": "en-de", "dictionary": NAMES} | options
    with neint.serve(translator, port=0, **options) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture(scope="module")
def client():
    with pytest.MonkeyPatch.context() as patch, serving() as client:
        patch.setenv("no_proxy", "127.0.0.1")
        yield client


def translate(client, text, **options):
    return client.post("/translate", json=ASKED | {"q": text}, **options)


def test_the_deepl_client(client):
    theirs = deepl.DeepLClient("any", server_url=str(client.base_url))
    before = theirs.get_usage().character.count
    found = theirs.translate_text(["In Munich.", " A\r\n\r\nMunich "], target_lang="DE")
    assert [one.text for one in found] == ["In München.", " A\r\n\r\nMünchen "]
    assert (found[0].detected_source_lang, found[0].billed_characters) == ("EN", 10)
    assert theirs.get_usage().character.count == before + 23
    page = "<p>We like <b>Munich</b> &amp; <code>Munich</code>.</p>"
    translated = theirs.translate_text(page, target_lang="DE", tag_handling="html").text
    assert translated == "<p>We like <b>München</b> &amp; <code>Munich</code>.</p>"
    assert [one.code for one in theirs.get_target_languages()] == ["DE"]
    assert client.get("/v2/languages").json() == [{"language": "EN", "name": "English"}]
    with pytest.raises(deepl.DeepLException, match="en-de only"):
        theirs.translate_text("Munich", target_lang="FR")


def test_the_libretranslate_and_deep_translator_clients(client):
    url = f"{client.base_url}/"
    theirs = LibreTranslateAPI(url)
    assert theirs.translate("Munich & more", "en", "de") == "München & more"
    assert theirs.languages()[0] == {"code": "en", "name": "English", "targets": ["de"]}
    libre = deep_translator.LibreTranslator("en", "de", api_key="any", custom_url=url)
    as_deepl = deep_translator.DeeplTranslator("en", "de", api_key="any")
    as_deepl._base_url = f"{url}v2/"  # it has no setting for this
    assert libre.translate("In Munich") == as_deepl.translate("In Munich") == "In München"
    form = {name: (None, value) for name, value in (ASKED | {"q": "Munich"}).items()}
    assert client.post("/translate", files=form).json() == {"translatedText": "München"}
    assert translate(client, ["Munich", ""]).json() == {"translatedText": ["München", ""]}


def test_check_and_health(client):
    sides = {"source": ["Hello.", "We flew to Munich."], "translation": ["Hallo.", "Nach Munich."]}
    (finding,) = client.post("/check", json=sides).json()["findings"]
    assert (finding["line"], finding["kind"], finding["expected"]) == (2, "dictionary", ["München"])
    assert client.get("/health").json() == {"status": "ok", "pair": "en-de"}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b'{"q": 3, "target": "de"}', 400),
        (b'{"q": "\\ud800", "target": "de"}', 400),
        (b'{"q": "a", "target": "de", "format": "pdf"}', 400),
        (b'{"q": "a"}', 400),
        (b"q=" + b"a" * LARGEST_BODY, 413),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_apis_error(client, body, status):
    for path, key in (("/translate", "error"), ("/v2/translate", "message")):
        reply = client.post(path, content=iter([body]))
        assert (reply.status_code, list(reply.json())) == (status, [key])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_is_refused(client, headers):
    assert translate(client, "Munich", headers=headers).status_code == 403


def test_a_browser_cannot_be_made_to_translate_by_a_link(client):
    asked = {"text": "Munich", "target_lang": "DE"}
    reply = client.get("/v2/translate", params=asked, headers={"User-Agent": "Mozilla/5.0"})
    assert reply.status_code == 403


def test_another_address_needs_a_key_and_a_key_is_checked(monkeypatch):
    monkeypatch.delenv("NEINT_API_KEY", raising=False)
    with pytest.raises(neint.UserError, match="NEINT_API_KEY"), serving(host="0.0.0.0"):
        pass
    monkeypatch.setenv("NEINT_API_KEY", "secret")
    with serving(allow_hosts=["mt.example"]) as client:
        assert translate(client, "Munich").status_code == 403
        assert translate(client, "Munich", params={"api_key": "wrong"}).status_code == 403
        headers = {"Authorization": "DeepL-Auth-Key secret", "Host": "mt.example"}
        assert translate(client, "Munich", headers=headers).json()["translatedText"] == "München"


class Held:
    """A translator that waits until it is let go."""

    def __init__(self):
        self.batches, self.has_begun, self.may_go = [], threading.Event(), threading.Event()

    def __call__(self, lines):
        self.batches.append(lines)
        self.has_begun.set()
        self.may_go.wait(30)
        return lines


def test_requests_share_a_batch_but_no_names_and_a_full_queue_says_so(monkeypatch):
    monkeypatch.setattr("neint.web.desk.MOST_REQUESTS", 4)
    texts = ["Tom Baker left.", "Baker came.", "Tom Baker sang.\nBaker danced."]
    with serving(held := Held()) as client, ThreadPoolExecutor(8) as pool:
        first = pool.submit(translate, client, "Hello there.")
        held.has_begun.wait(30)
        replies = [pool.submit(translate, client, text) for text in texts]
        time.sleep(1)
        assert translate(client, "One more.").status_code == 429
        held.may_go.set()
        assert first.result().status_code == 200
        assert [reply.result().json()["translatedText"] for reply in replies] == [
            "Tomasz Piekarz left.",
            "Baker came.",
            "Tomasz Piekarz sang.\nPiekarz danced.",
        ]
    assert any("Baker came." in batch and "left." in " ".join(batch) for batch in held.batches)


def test_a_changed_dictionary_is_picked_up_and_a_broken_one_is_not(finished_run, tmp_path, capfd):
    (file := tmp_path / "names.tsv").write_text("冰岛\tIsland\n")
    with serving(finished_run.folder / "models/hybrid", pair=None, dictionary=file) as client:

        def asked():
            return client.post("/translate", json={"q": "他访问了冰岛。", "target": "en"}).text

        assert "Island" in asked()
        file.write_text("冰岛\tThule\n")
        assert "Thule" in asked()
        file.write_bytes(b"\xff\xff")
        assert "Thule" in asked()
    assert "stays as it was" in capfd.readouterr().err


def test_a_failing_translator_is_an_error_and_no_text_is_logged(capfd):
    def fail(lines):
        if "Private words." in lines:
            raise neint.RunError(f"Cannot translate {lines}")
        return lines

    with serving(fail) as client:
        reply = translate(client, "Private words.")
        assert (reply.status_code, reply.json()) == (500, {"error": "The translator failed."})
        assert translate(client, "Other words.").status_code == 200
    logged = capfd.readouterr().err
    assert "The translator failed" in logged
    assert "Private" not in logged


def test_the_front_page_marks_names_and_keeps_text_as_text(client, page):
    page.goto(str(client.base_url))
    page.fill("#source", "We flew to Munich <img src=x>.\nGood.")
    page.click("#go")
    mark = page.locator("#translation mark")
    assert (mark.inner_text(), mark.get_attribute("data-origin")) == ("München", "dictionary")
    assert page.inner_text("#translation") == "We flew to München <img src=x>.\nGood."


def test_sigterm_finishes_what_has_begun(tmp_path):
    slow = f"cmd:sh -c 'touch {tmp_path}/begun; sleep 2; cat'"
    command = [sys.executable, "-c", "from neint.cli import main; main()", "serve", slow]
    with (
        subprocess.Popen([*command, "--pair=en-de", "--port=0"], stderr=subprocess.PIPE) as server,
        ThreadPoolExecutor() as pool,
    ):
        url = re.search(r"http\S+", server.stderr.readline().decode())[0]
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            reply = pool.submit(translate, client, "Hello there.")
            while not (tmp_path / "begun").exists() and not reply.done():
                time.sleep(0.05)
            os.kill(server.pid, signal.SIGTERM)
            assert reply.result().json() == {"translatedText": "Hello there."}
        assert server.wait(30) == 0
