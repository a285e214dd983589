"""The joint name model, on a made-up spelling of Latin names in Cyrillic."""

import math
import random
from itertools import product

import numpy as np
import pytest

import neint
from ne_translator.joint import network_training
from ne_translator.joint.letters import Rows
from ne_translator.joint.ngrams import EDGE, START, count_ngrams, follow
from neint.files.lines import write_lines

SOUNDS = {"b": "б", "k": "к", "l": "л", "m": "м", "r": "р", "sh": "ш", "t": "т", "x": "кс"}
VOWELS = {"a": "а", "i": "и", "o": "о", "ou": "у"}
SYLLABLES = [(c + v, SOUNDS[c] + VOWELS[v]) for c, v in product(SOUNDS, VOWELS)]


def make_names(count, seed):
    draw = random.Random(seed)
    words = (zip(*draw.choices(SYLLABLES, k=3), strict=True) for _ in range(count))
    return [("".join(latin).title(), "".join(cyrillic).title()) for latin, cyrillic in words]


NAMES, UNSEEN = make_names(600, 0), make_names(50, 1)


def train(out, names=NAMES, pair="en-ru", **options):
    return neint.train_name_model(names, pair=pair, out=out, device="cpu", **options)


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    train(
        out := tmp_path_factory.mktemp("quick") / "model", [("Bob", "Роберт"), *NAMES], kind="quick"
    )
    return out


def test_each_history_gives_probabilities_that_add_up_to_one():
    model = count_ngrams(Rows.of(["abcab", "abb", "cab", "abcabc", "b"]), 4)
    for history in ("", "a", "abc", "cc", "cab", "abca"):
        node = START
        for letter in history:
            node, _ = follow(model, node, ord(letter))
        total = sum(math.exp(follow(model, node, one)[1]) for one in (EDGE, *map(ord, "abc")))
        assert total == pytest.approx(1, abs=1e-5)


def test_a_quick_model_spells_unseen_names_and_knows_how_sure_it_is(quick):
    assert neint.evaluate_name_model(quick, UNSEEN)["accuracy"]["all"] >= 98
    (spellings,) = neint.spell_names(quick, [UNSEEN[0][0]], nbest=5)
    probabilities = [one.probability for one in spellings]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.8 < probabilities[0] <= sum(probabilities) <= 1


@pytest.mark.parametrize(
    ("name", "spelled"),
    [
        ("Tomi-Bashou K. Ramixo", "Томи-Башу К. Рамиксо"),
        ("K.T. Ramixo", "К. Т. Рамиксо"),
        ("Tomi la RAMIXO 2", "Томи ла РАМИКСО 2"),
        ("Tómi", "Томи"),
        ("Bob Ramixo", "Роберт Рамиксо"),
        ("東京", "東京"),
        ("...", "..."),
    ],
)
def test_whole_names(quick, name, spelled):
    assert neint.translate_names(quick, [name])[0][0].text == spelled


def test_a_target_has_its_own_way_to_join_names(tmp_path):
    kana = dict(zip(["ka", "ri", "mo", "ta", "su"], "カリモタス", strict=True))
    words = [("".join(w).title(), "".join(map(kana.get, w))) for w in product(kana, repeat=3)]
    whole = [(f"{a} {c}", f"{b}・{d}") for (a, b), (c, d) in zip(words, words[::-1], strict=True)]
    train(tmp_path / "model", whole, "en-ja", kind="quick")
    ((best,),) = neint.spell_names(tmp_path / "model", ["Kari-Mota J. Sukamota"])
    assert best.text == "カリ＝モタ・J・スカモタ"


def test_a_killed_training_ends_as_an_unbroken_one(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(network_training, "CHECKPOINT_SECONDS", 0)
    names, reached = NAMES[:60], []

    def kill(done, total):
        if done == 10:
            raise InterruptedError

    train(tmp_path / "unbroken", names)
    assert "roughly a minute" in capfd.readouterr().err
    with pytest.raises(InterruptedError):
        train(tmp_path / "resumed", names, progress=kill)
    train(tmp_path / "resumed", names, progress=lambda done, total: reached.append(done))
    assert reached[0] == 11
    first, second = (tmp_path / name / "network.safetensors" for name in ("unbroken", "resumed"))
    assert first.read_bytes() == second.read_bytes()
    assert neint.evaluate_name_model(tmp_path / "resumed", UNSEEN)["accuracy"]["all"] >= 80


@pytest.mark.parametrize("options", [{}, {"updates": 100_000}], ids=["joint", "transformer"])
def test_when_the_minutes_run_out_there_is_a_model(tmp_path, options):
    history = train(tmp_path / "model", minutes=0.001, **options)
    assert history[-1].update <= 1
    assert neint.translate_names(tmp_path / "model", ["Tomi"])[0]


def test_it_mines_its_names_from_parallel_text(corpus, tmp_path, cli):
    sides = ((corpus / f"train.{side}").read_text().splitlines() for side in ("zh", "en"))
    write_lines(tmp_path / "both.tsv", map("\t".join, zip(*sides, strict=True)))
    flags = "--pair", "zh-en", "--kind", "quick", "--out", tmp_path / "model"
    assert "Mining" in cli("ne-translator", "train", tmp_path / "both.tsv", *flags).stderr
    scores = neint.evaluate_name_model(tmp_path / "model", corpus / "names.tsv")
    assert scores["accuracy"]["PER"] > 50
    row = cli("ne-translator", "translate", tmp_path / "model", "--probabilities", input="巴卡\n")
    assert 0 < float(row.stdout.split("\t")[1]) < 1


def test_any_translator_and_check_take_the_model(quick):
    source = ["Yesterday Mr Tomi Ramixo spoke to us."]
    translator = neint.Translator(lambda lines: lines, pair="en-ru", name_model=quick)
    (translation,) = translator.explain(source)
    assert "Томи Рамиксо" in translation.text
    assert translation.tags[0].origin == "model"

    options = {"pair": "en-ru", "name_model": quick}
    (finding,) = neint.check(source, ["Вчера с нами говорил господин Иван Петров."], **options)
    assert finding.expected == ("Томи Рамиксо",)
    with pytest.raises(neint.UserError, match="translates en-ru"):
        neint.check(source, ["Gestern."], pair="en-de", name_model=quick)


def test_a_transformers_settings_are_refused_for_another_kind(tmp_path, quick):
    with pytest.raises(neint.UserError, match="updates is for a transformer"):
        train(tmp_path / "model", kind="quick", updates=5)
    with pytest.raises(neint.UserError, match="--kind transformer"):
        neint.export(quick, out=tmp_path / "exported")


def test_too_few_names_are_counted_by_their_sources(tmp_path):
    variants = [(source, target + end) for source, target in NAMES[:10] for end in "бкл"]
    with pytest.raises(neint.UserError, match="has 10 names, and at least 20 are needed"):
        train(tmp_path / "model", variants, kind="quick")


def test_rows_mirror_and_pick():
    rows = Rows.of(["ab", "", "cde"])
    assert rows.mirrored().take(np.array([2, 1, 0])).words() == ["edc", "", "ba"]
