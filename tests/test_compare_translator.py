"""`compare --translator`: the usual run, with nothing trained."""

import shutil
from types import SimpleNamespace

import pytest
from translators import Replacing, Reply, deepl, serving

import neint
from neint.files.lines import read_lines, write_lines
from neint.runtime.errors import UserError

KEY = "k3y-0f-the-user"
CITIES = {"Munich": "München", "Cologne": "Köln", "Vienna": "Wien", "Milan": "Mailand"}
DAYS = {"Monday": "Montag", "Tuesday": "Dienstag", "Friday": "Freitag", "Sunday": "Sonntag"}
GERMAN = Replacing({"flew to": "flog nach", " on ": " am ", "Stone": "Stein"} | DAYS)


def write_trips(folder, name, people):
    trips = [(who, city, day) for who in people for city in CITIES for day in DAYS]
    write_lines(folder / f"{name}.en", (f"{p} flew to {c} on {d}." for p, c, d in trips))
    german = (f"{p} flog nach {CITIES[c]} am {DAYS[d]}." for p, c, d in trips)
    write_lines(folder / f"{name}.de", german)
    return folder / f"{name}.en", folder / f"{name}.de"


@pytest.fixture(scope="module")
def paid(tmp_path_factory):
    """A finished comparison on a service, whose stand-in is still there."""
    folder = tmp_path_factory.mktemp("paid")
    write_lines(folder / "names.csv", ["Munich,München"])
    with (
        serving(lambda request: deepl(request, GERMAN.one)) as (url, posted),
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("DEEPL_AUTH_KEY", KEY)
        patch.setattr("neint.backends.trials.cache_folder", lambda: folder)
        settings = {
            "translator": "deepl:",
            "url": url,
            "test": write_trips(folder, "test", ["Roger Stone"]),
            "dictionary": folder / "names.csv",
            "out": folder / "run",
        }
        run = neint.compare(**settings)
        yield SimpleNamespace(run=run, settings=settings, posted=posted, folder=folder)


def test_the_methods_and_their_bounds_are_compared(paid):
    systems = {one.name: one for one in paid.run.results.systems}
    methods = ["inline", "tagreplace", "hybrid"]
    bounds = [f"{name}-{bound}" for name in methods for bound in ("unk", "oracle")]
    assert list(systems) == ["baseline", *methods, *bounds]
    assert systems["baseline"].dictionary_compliance == 0
    assert [systems[name].dictionary_compliance for name in methods] == [100] * 3
    order = ["tagreplace-unk", "baseline", "hybrid", "hybrid-oracle"]
    scores = [systems[name].ne_match["all"] for name in order]
    assert scores == sorted(scores)
    assert scores[1] < scores[2] < scores[3]
    assert systems["tagreplace"].carriers.keys() == {"NAME1"}
    assert "Translated by deepl:" in (paid.run.folder / "report.html").read_text()
    assert {one.name for one in neint.bounds(paid.run.folder).systems} == set(systems)


def test_no_text_is_paid_for_twice(paid, tmp_path):
    sent = [text for request in paid.posted for text in request.body["text"]]
    assert len(sent) == len(set(sent))
    before = len(paid.posted)
    assert not neint.compare(**paid.settings).steps
    copy = shutil.copytree(paid.run.folder, tmp_path / "run")
    shutil.rmtree(copy / "steps" / "decode")
    shutil.rmtree(copy / "translations")
    assert "decode hybrid test" in neint.resume(copy, trust=True).steps
    assert len(paid.posted) == before


def test_the_key_is_nowhere_in_the_run(paid):
    assert paid.posted[0].headers["Authorization"].endswith(KEY)
    files = [file for file in paid.run.folder.rglob("*") if file.is_file()]
    assert not [file for file in files if KEY.encode() in file.read_bytes()]


@pytest.mark.parametrize("system", ["baseline", "inline", "tagreplace", "hybrid"])
def test_a_model_folder_uses_its_service_only_on_the_users_word(paid, cli, system):
    command = "translate", paid.run.folder / "models" / system, paid.folder / "test.en"
    before = len(paid.posted)
    assert paid.settings["url"] in cli(*command, status=2).stderr
    assert len(paid.posted) == before
    expected = (paid.run.folder / "translations" / f"{system}.txt").read_text()
    assert cli(*command, "--trust").stdout == expected
    del paid.posted[before:]


def test_someone_elses_run_sends_nothing_unasked(paid, tmp_path):
    copy = shutil.copytree(paid.run.folder, tmp_path / "run")
    with pytest.raises(UserError, match="hands its text to 'deepl:'"):
        neint.resume(copy)
    with pytest.raises(UserError, match="and your key"):
        neint.resume(copy, translator="openai:mine")


def test_a_run_that_the_service_stops_goes_on(paid, tmp_path, cli):
    replies = [Reply({}, 456)]
    with serving(lambda request: replies.pop() if replies else deepl(request)) as (url, _):
        command = "compare", "--translator=deepl:", "--url", url, "--test", *paid.settings["test"]
        command += "--methods", "baseline", "--out", tmp_path / "run", "--until", "decode"
        assert "quota" in cli(*command, status=1).stderr
        cli(*command)
    assert next(read_lines(tmp_path / "run/translations/baseline.txt")).isupper()


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--methods", "factors"], "only training can teach"), (["--updates", "5"], "trains none")],
)
def test_what_needs_training_is_refused_with_the_reason(paid, tmp_path, cli, flags, message):
    command = "compare", "--translator=cmd:cat", "--test", *paid.settings["test"]
    assert message in cli(*command, *flags, "--out", tmp_path / "run", status=2).stderr
    assert not (tmp_path / "run").exists()


def test_a_function_learns_names_from_a_translation_memory(paid, tmp_path):
    train = write_trips(tmp_path, "train", ["Anna Weber", "Peter Schmidt", "Maria Lopez"])
    function = Replacing(GERMAN.rules)
    run = neint.compare(
        translator=function,
        train=train,
        test=paid.settings["test"],
        methods=["hybrid"],
        out=tmp_path / "run",
    )
    references = list(read_lines(paid.folder / "test.de"))
    assert list(read_lines(run.folder / "translations/hybrid.txt")) == references
    assert function.sent
    with pytest.raises(UserError, match="function="):
        neint.Translator(run.folder / "models/hybrid")
    translator = neint.Translator(run.folder / "models/hybrid", function=function)
    assert translator.translate(["She flew to Vienna."]) == ["She flog nach Wien."]


def test_a_trained_model_is_a_translator_too(finished_run, toy_settings, tmp_path):
    model = finished_run.folder / "models" / "baseline"
    run = neint.compare(
        translator=model,
        test=toy_settings["test"],
        methods=[],
        out=tmp_path / "run",
        until="decode",
    )
    ours, theirs = (one.folder / "translations/baseline.txt" for one in (run, finished_run))
    assert ours.read_text() == theirs.read_text()
