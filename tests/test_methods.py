from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sentences import knowing, marked, output, spelled, tagged, text_of

from aligner.entities import EntityPair
from ne_translator.engine import Hypothesis
from ne_translator.names import Name
from neint import methods
from neint.methods.base import Method, TrainingPair
from neint.methods.factors import IOB, SourceFactors
from neint.methods.inline import Inline
from neint.methods.tagreplace import TagReplace
from neint.names.filling import Filling
from neint.text.sentence import Sentence
from neint.text.subwords import LearnedSubwords
from neint.text.vocabulary import Vocabulary

BELFAST = tagged(
    "Belfast - Giants won thanks to Patrick Dwyer", LOC="Belfast", ORG="Giants", PER="Patrick Dwyer"
)


@pytest.fixture(scope="module")
def thesis_subwords():
    """Subwords that cut the example as the thesis's did: no piece crosses a digit."""
    return LearnedSubwords.learn(["Belfast - Gi1ants won thanks to Patri1ck D1w1yer"] * 50, 400)


def in_thesis_notation(pieces):
    """`@@` ends a piece whose word goes on."""
    goes_on = [after[0] not in " <" for after in pieces[1:]] + [False]
    marked = (
        p.strip() + "@@" * (on and p[0] != "<") for p, on in zip(pieces, goes_on, strict=True)
    )
    return " ".join(marked)


def test_thesis_tables_4_1_and_4_2(thesis_subwords):
    vocabulary = Vocabulary(thesis_subwords, ())
    ids, fine, iob = SourceFactors().encode(BELFAST, vocabulary)
    _, coarse = SourceFactors(classes="coarse", iob=False).encode(BELFAST, vocabulary)
    pieces = in_thesis_notation(spelled(ids, vocabulary))
    assert pieces == "Belfast - Gi@@ ants won thanks to Patri@@ ck D@@ w@@ yer"
    assert fine == [2, 0, 3, 3, 0, 0, 0, 1, 1, 1, 1, 1]
    assert coarse == [1, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1]
    assert "".join(IOB[value] for value in iob) == "BOBIOOOBIIII"


def test_thesis_table_4_3(thesis_subwords):
    vocabulary = Vocabulary(thesis_subwords, Inline().tokens)
    (ids,) = Inline().encode(BELFAST, vocabulary)
    assert in_thesis_notation(spelled(ids, vocabulary)) == (
        "<LOC> Belfast </LOC> - <ORG> Gi@@ ants </ORG> won thanks to "
        "<PER> Patri@@ ck D@@ w@@ yer </PER>"
    )


@pytest.fixture(scope="module")
def vocabulary(subwords):
    return Vocabulary(subwords, TagReplace().tokens)


def test_training_masks_only_paired_entities_under_the_sources_numbers(vocabulary):
    source = tagged("Ann met Bob in Oslo", PER="Ann,Bob", LOC="Oslo")
    target = tagged("In Oslo (Bob) met Ann", PER="Ann,Bob", LOC="Oslo")
    pair = TrainingPair(source, target, [EntityPair(0, 2), EntityPair(1, 1)])
    (([ids], target_ids),) = TagReplace().prepare_pairs([pair], vocabulary, knowing())
    assert text_of(ids, vocabulary) == "[PER1] met [PER2] in Oslo"
    assert text_of(target_ids, vocabulary) == "In Oslo ([PER2]) met [PER1]"


def masked(sentence, vocabulary, method=TagReplace(), dictionary=()):  # noqa: B008
    knowledge = knowing(dictionary)
    (prepared,) = method.prepare_sources(
        [marked(method, sentence, knowledge)], vocabulary, knowledge
    )
    return text_of(prepared.streams[0], vocabulary)


def test_types_limit_what_is_masked(vocabulary):
    only_people = TagReplace(types=["PER"])
    assert masked(BELFAST, vocabulary, only_people) == "Belfast - Giants won thanks to [PER1]"


def test_a_tag_that_training_never_showed_is_not_used(subwords):
    vocabulary = Vocabulary(subwords, TagReplace().tokens, unlearned=["PER2"])
    assert masked(tagged("Ann met Bob", PER="Ann,Bob"), vocabulary) == "[PER1] met Bob"


def test_dictionary_names_are_masked_whatever_the_tagger_saw(vocabulary):
    dictionary = [Name("Belfast - Giants", "x", "ORG"), Name("thanks", "y")]
    assert masked(BELFAST, vocabulary, dictionary=dictionary) == "[LOC1] won [PER1] to [PER2]"


def test_a_typed_tag_is_text(vocabulary):
    sentence = Sentence("<PER> PER1 </PER>")
    (prepared,) = TagReplace().prepare_sources([sentence], vocabulary, knowing())
    assert not any(map(vocabulary.is_reserved, prepared.streams[0]))


def restore(nbest, vocabulary):
    sentence = tagged("Ann met Bob", PER="Ann,Bob")
    (prepared,) = TagReplace().prepare_sources([sentence], vocabulary, knowing())

    def fill(requests):
        return [Filling(request.name.upper(), "copy") for request in requests]

    outputs = [[Hypothesis(ids, 0) for ids in nbest]]
    return TagReplace().restore(outputs, [prepared.state], vocabulary, fill)[0]


@pytest.mark.parametrize(
    ("nbest", "text", "written", "invented"),
    [
        (["PER2 saw PER1"], "BOB saw ANN", [1, 1], 0),
        (["PER1 saw"], "ANN saw", [1, 0], 0),
        (["PER1 saw", "PER1 met PER2", "PER1 saw PER2"], "ANN met BOB", [1, 1], 0),
        (["PER1 saw PER2 PER2"], "ANN saw BOB BOB", [1, 2], 0),
        (["LOC1 PER1 saw ORG3 PER2 LOC1"], "ANN saw BOB", [1, 1], 3),
    ],
    ids=["reordered", "dropped", "kept-further-down", "repeated", "invented"],
)
def test_restoring_tags(vocabulary, nbest, text, written, invented):
    restored = restore([output(one, vocabulary) for one in nbest], vocabulary)
    assert restored.text == text
    assert [tag.written for tag in restored.tags] == written
    assert restored.invented == invented


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["met", *TagReplace().tokens])))
def test_no_tag_reaches_the_user(vocabulary, words):
    restored = restore([output(" ".join(words), vocabulary)], vocabulary)
    kept = {"met": "met", "PER1": "ANN", "PER2": "BOB"}
    assert restored.text == " ".join(kept[word] for word in words if word in kept)


def test_other_packages_add_methods_by_entry_point(monkeypatch):
    class Shouting(Method):
        pass

    class Points(dict):
        names = ("shouting",)

    found = {"neint.methods": Points(shouting=SimpleNamespace(load=lambda: Shouting))}
    monkeypatch.setattr(methods, "entry_points", lambda group: found[group])
    assert methods.find_method("shouting") is Shouting


def test_a_name_is_never_run_onto_the_word_before_it(vocabulary):
    ids = [*vocabulary.subwords.encode("We saw"), vocabulary.ids["PER1"]]
    assert restore([ids], vocabulary).text == "We saw ANN"
