"""What becomes of a line whose names the model drops."""

import pytest
from sentences import knowing, output, tagged, text_of
from tasks import recipe

from ne_translator.engine import Hypothesis
from ne_translator.names import Name
from neint.engines import Setup
from neint.languages import Pair
from neint.methods import find_method
from neint.names.filling import Filling
from neint.text.sentence import Sentence
from neint.text.vocabulary import Vocabulary
from neint.translation.manifest import MethodChoice, SystemManifest
from neint.translation.system import System

DICTIONARY = [Name("Ann", "Anna"), Name("the old mill", "Altmühle"), Name("Acme", "Acme Ltd.")]


class Model:
    """Answers with `reply(text, beam)`, where a tag is a word."""

    def __init__(self, vocabulary, reply):
        self.vocabulary, self.reply, self.asked = vocabulary, reply, []

    def decode(self, sources, *, beam, progress):
        texts = [text_of(sources[i][:, 0].tolist(), self.vocabulary) for i in range(len(sources))]
        texts = [" ".join(text.replace("[", " ").replace("]", " ").split()) for text in texts]
        self.asked += texts
        return [[Hypothesis(output(self.reply(text, beam), self.vocabulary), -1)] for text in texts]


@pytest.fixture(params=["tagreplace", "hybrid"])
def translate(request, subwords):
    def run(sentence, reply, unlearned=()):
        manifest = SystemManifest(
            pair=Pair.parse("en-de"),
            setup=Setup(engine="torch", recipe=recipe(), seed=1),
            method=MethodChoice(name=request.param, settings={}, version=1),
            tagger=None,
            longest_source=100,
            unlearned_tokens=[],
        )
        tokens = find_method(request.param)().tokens
        vocabulary = Vocabulary(subwords, tokens, tokens if unlearned else ())
        knowledge = knowing(DICTIONARY)

        def fill(requests):
            found = (knowledge.dictionary.variants(one.name) for one in requests)
            return [
                Filling(entries[0].target, "dictionary") if entries else Filling(r.name, "copy")
                for r, entries in zip(requests, found, strict=True)
            ]

        system, model = System(manifest, vocabulary, knowledge), Model(vocabulary, reply)
        parts = system.decode([sentence], system.new_document(), model, beam=2)
        (translation,) = system.restore(parts, 1, fill)
        return translation.text, model.asked

    run.method = request.param
    return run


def without_tags(text):
    return " ".join(word for word in text.split() if not word[-1].isdigit())


def test_a_kept_name_costs_one_pass(translate):
    text, asked = translate(Sentence("we saw the old mill today"), lambda text, beam: text)
    assert (text, len(asked)) == ("we saw Altmühle today", 1)


def test_a_wider_beam_is_tried_first(translate):
    def reply(text, beam):
        return text if beam > 2 else without_tags(text)

    text, asked = translate(Sentence("we came, and we saw Ann today"), reply)
    assert (text, len(asked)) == ("we came, and we saw Anna today", 2)


def test_then_the_clauses_go_one_by_one(translate):
    def reply(text, beam):
        return without_tags(text) if "came" in text else text

    text, asked = translate(Sentence("we came, and we saw Ann today"), reply)
    assert text == "we came, and we saw Anna today"
    assert asked[-2] == "we came,"


@pytest.mark.parametrize("unlearned", [False, True])
def test_a_model_that_never_writes_a_tag_still_has_the_name_in_its_place(translate, unlearned):
    sentence = Sentence("we saw Ann at the old mill today")
    text, _ = translate(sentence, lambda text, beam: f"{without_tags(text)}.", unlearned)
    assert text == "we saw Anna at Altmühle today."


def test_a_names_own_full_stop_stays(translate):
    text, _ = translate(Sentence("we saw Acme today"), lambda text, beam: f"{without_tags(text)}.")
    assert text == "we saw Acme Ltd. today."


def test_more_names_than_tags_are_all_obeyed(translate):
    text, _ = translate(Sentence(" and ".join(["Ann"] * 19)), lambda text, beam: text)
    assert text == " and ".join(["Anna"] * 19)


def test_a_line_that_is_only_a_name_needs_no_model(translate):
    assert translate(Sentence("Ann"), None) == ("Anna", [])


def test_lone_punctuation_is_not_left_to_the_models_imagination(translate):
    text, _ = translate(Sentence("we saw Ann！"), lambda text, beam: "Yes.")
    assert text == "Yes Anna!"


def test_any_other_name_is_never_forced_in(translate):
    sentence = tagged("we came, and we saw Bob today", PER="Bob")
    text, asked = translate(sentence, lambda text, beam: without_tags(text))
    assert text == "we came, and we saw today"
    assert len(asked) == {"tagreplace": 1, "hybrid": 5}[translate.method]
