"""T5, Apertium and llama.cpp's server, each for real. A program that is not on PATH is skipped."""

import re
import shutil
import subprocess
import sys

import pytest

import neint
from neint.backends import open_backend
from neint.backends.base import Options
from neint.files.lines import write_lines
from neint.languages import Pair
from neint.runtime.errors import UserError

T5 = "hf:google-t5/t5-small"
NAMES = {
    "Liebenzell Castle": "Burg Liebenzell",
    "The Shadow Rising": "Drohende Schatten",
    "Pilsen": "Plzeň",
    "Munich": "München",
}
LINES = [
    "Where is Liebenzell Castle?",
    "Who is the author of The Shadow Rising?",
    "She moved from Pilsen to Munich last year.",
]
MARKS = re.compile(r"NAME\d|__|\[\d|Denver|Toronto|Belkin|Brennan|Nokia|<text>")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on PATH")


@pytest.fixture
def names(tmp_path):
    write_lines(tmp_path / "names.csv", map(",".join, NAMES.items()))
    return tmp_path / "names.csv"


def assert_obeyed(outputs):
    for line, output in zip(LINES, outputs, strict=True):
        assert all(target in output for source, target in NAMES.items() if source in line)
        assert not MARKS.search(output)


def test_t5_obeys_a_dictionary_even_in_letters_that_it_lacks(names):
    outputs = neint.Translator(T5, pair="en-de", dictionary=names).translate(LINES)
    assert_obeyed(outputs)
    assert outputs[1] == "Wer ist der Autor von Drohende Schatten?"


def test_t5_garbles_no_persons_name_and_drops_no_sentence():
    line = "We heard Antonín Dvořák. " + "The weather was good. " * 40
    (output,) = neint.Translator(T5, pair="en-fr").translate([line])
    assert "Antonín Dvořák" in output
    assert output.count(".") == 41


def test_t5_refuses_a_pair_that_it_never_learned():
    with pytest.raises(UserError, match="translates en-de, en-fr, en-ro"):
        neint.Translator(T5, pair="en-es")


def test_a_converted_model_opens_with_no_network_and_no_transformers():
    open_backend(T5, Options(Pair.parse("en-de")))
    script = (
        "import sys, neint\n"
        f"print(*neint.Translator('{T5}', pair='en-de', device='cpu').translate(['Thank you.']))\n"
        "assert not {'transformers', 'huggingface_hub'} & set(sys.modules)"
    )
    assert "Dank" in subprocess.check_output([sys.executable, "-c", script], text=True)


@needs("apertium")
def test_apertium_obeys_names_and_keeps_each_lines_words_in_it(names):
    translator = neint.Translator("cmd:apertium -u eng-spa", pair="en-es", dictionary=names)
    assert_obeyed(translator.translate(LINES))
    red, car, stone = translator.translate(
        ["He saw a red", "car", "We met Tom Summer and Ann Wood."]
    )
    assert ("rojo" in red, "rojo" in car) == (True, False)
    assert "Tom Summer" in stone
    assert "Ann Wood" in stone


@needs("llama-server")
def test_a_chat_model_that_translates_badly_still_obeys(names, monkeypatch, tmp_path):
    from llama import llama_server

    monkeypatch.setattr("neint.backends.replies.cache_folder", lambda: tmp_path)
    with llama_server("the-right-key") as url:
        monkeypatch.setenv("OPENAI_API_KEY", "a-wrong-key")
        with pytest.raises(UserError, match="Check OPENAI_API_KEY"):
            neint.Translator("openai:smol", pair="en-de", url=url).translate(LINES)
        monkeypatch.setenv("OPENAI_API_KEY", "the-right-key")
        translator = neint.Translator("openai:smol", pair="en-de", url=url, dictionary=names)
        assert_obeyed(translator.translate(LINES))
