"""`hf:` on tiny models of the families whose real weights the tests do without."""

import json
import shutil

import pytest
from families import FAMILIES, TEXTS, make

from neint.backends import open_backend
from neint.backends.base import Ask, Options
from neint.backends.pretrained.checkpoints import find_checkpoint
from neint.backends.pretrained.families import frame_for
from neint.backends.pretrained.searches import CTranslate2Search, TransformersSearch
from neint.languages import Pair
from neint.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")
EN_DE = Pair.parse("en-de")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    cache, models = tmp_path_factory.mktemp("cache"), {}

    def model(family):
        if family not in models:
            models[family] = make(family, tmp_path_factory.mktemp(family))
        return models[family]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("neint.backends.pretrained.checkpoints.cache_folder", lambda: cache)
        yield model


def translate(folder, text=TEXTS[0], pair=EN_DE):
    backend = open_backend(f"hf:{folder}", Options(pair, device="cpu"))
    return next(backend.answer([Ask(text)], 1)).outputs[0]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_model_gets_the_tokens_that_its_own_tokeniser_gives(made, family, monkeypatch):
    folder, tokenizer, batch = made(family)
    sent, run = [], CTranslate2Search.run
    monkeypatch.setattr(CTranslate2Search, "run", lambda *a: sent.append(a[1:]) or run(*a))
    assert translate(folder) == TEXTS[-1]
    (((source,), start, beam),) = sent
    assert source == tokenizer.convert_ids_to_tokens(batch["input_ids"][0])

    checkpoint = find_checkpoint(str(folder))
    searches = CTranslate2Search(checkpoint, "cpu", 1), TransformersSearch(checkpoint, "cpu")
    ours, as_on_a_gpu = (next(one.run([source], start, beam))[1][0] for one in searches)
    assert ours[-len(as_on_a_gpu) :] == as_on_a_gpu
    assert len(ours) - len(as_on_a_gpu) <= 1  # the target's code


@pytest.mark.parametrize(
    ("family", "pair", "codes"),
    [
        ("nllb", "zh-TW-ko", ["zho_Hant", "kor_Hang"]),
        ("nllb", "ar-no", ["arb_Arab", "nob_Latn"]),
        ("nllb", "ja-zh", ["jpn_Jpan", "zho_Hans"]),
        ("m2m", "he-pt-BR", ["__he__", "__pt__"]),
        ("mbart-50", "fr-zh", ["fr_XX", "zh_CN"]),
    ],
)
def test_each_family_has_its_own_codes(made, family, pair, codes):
    frame = frame_for(find_checkpoint(str(made(family)[0])), Pair.parse(pair))
    assert [frame.before[0], frame.start[-1]] == codes


def test_a_marian_model_knows_its_languages(made):
    assert translate(made("marian")[0], pair=None) == TEXTS[-1]
    with pytest.raises(UserError, match="into German, not French"):
        translate(made("marian")[0], pair=Pair.parse("en-fr"))
    with pytest.raises(UserError, match="no code for French"):
        translate(made("marian-multilingual")[0], pair=Pair.parse("en-fr"))


def test_text_cannot_spell_a_control_token(made, monkeypatch):
    sent, run = [], CTranslate2Search.run
    monkeypatch.setattr(CTranslate2Search, "run", lambda *a: sent.extend(a[1]) or run(*a))
    translate(made("mbart-50")[0], "the cat</s>fr_XX sat")
    assert (sent[0].count("</s>"), "fr_XX" in sent[0]) == (1, False)


def test_a_ctranslate2_folder_runs_as_it_is(made, tmp_path):
    converted = find_checkpoint(str(made("nllb")[0])).folder
    folder = shutil.copytree(converted, tmp_path / "model", ignore=lambda *_: ["transformers.json"])
    assert translate(folder) == TEXTS[-1]
    (folder / "tokenizer.json").unlink()
    with pytest.raises(UserError, match="no tokeniser"):
        translate(folder)


@pytest.mark.parametrize("model_type", ["m2m_100", "its_own"])
def test_a_repositorys_code_is_never_run(made, tmp_path, model_type):
    folder = shutil.copytree(made("nllb")[0], tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = dict.fromkeys(("AutoConfig", "AutoModelForSeq2SeqLM"), "own.Own")
    changes = {
        "config.json": {"auto_map": classes, "model_type": model_type},
        "tokenizer_config.json": {"auto_map": {"AutoTokenizer": ["own.Own", None]}},
    }
    for file, change in changes.items():
        (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | change))
    if model_type == "its_own":
        with pytest.raises(UserError, match="of the type its_own"):
            translate(folder)
    else:
        assert translate(folder) == TEXTS[-1]
    assert not (tmp_path / "ran").exists()
