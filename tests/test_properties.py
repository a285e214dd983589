"""What must hold for any input. The examples are seeded, so a failure comes back."""

from contextlib import suppress
from itertools import zip_longest
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF
from sentences import knowing
from tasks import recipe
from test_text import MARKUP, sentences, texts

from aligner.pharaoh import parse_links
from ne_translator.engine import Hypothesis
from ne_translator.names import Name, normalise
from neint.engines import Setup
from neint.evaluation.overlap import Bleu, Chrf
from neint.evaluation.scorer import Scorer
from neint.evaluation.testset import Output, TestData
from neint.files.annotations import json_line, parse_columns, read_annotations
from neint.files.lines import write_lines
from neint.files.name_lists import load_names, read_names, save_names
from neint.languages import Pair
from neint.methods import METHODS
from neint.names.filling import Filling
from neint.runtime.errors import UserError
from neint.text.sentence import ENTITY_TYPES, Sentence, Span
from neint.text.vocabulary import Vocabulary
from neint.translation.annotation import join_pieces
from neint.translation.manifest import MethodChoice, SystemManifest
from neint.translation.system import System

seeded = settings(derandomize=True, deadline=None)
EN_DE = Pair.parse("en-de")


def made_of(*parts):
    return st.lists(st.sampled_from(parts), max_size=30).map("".join)


def translate(method, subwords, lines, model):
    """The one place that knows a job's interface. `model` gives the n-best for an input's ids."""
    manifest = SystemManifest(
        pair=EN_DE,
        setup=Setup(engine="torch", recipe=recipe(), seed=0),
        method=MethodChoice(name=method, settings={}, version=1),
        tagger=None,
        longest_source=1000,
        unlearned_tokens=[],
    )
    vocabulary = Vocabulary(subwords, manifest.method.build().tokens)

    def decode(sources, **_):
        inputs = (sources[index][:, 0].tolist() for index in range(len(sources)))
        return [[Hypothesis(ids, 0) for ids in model(source, vocabulary)] for source in inputs]

    def fill(asked):
        return [Filling(one.name, "copy") for one in asked]

    system = System(manifest, vocabulary, knowing([]))
    parts = system.decode(lines, system.new_document(), SimpleNamespace(decode=decode), beam=2)
    restored = system.restore(parts, len(lines), fill)
    return [translation.text for translation in restored]


@st.composite
def lowercase_sentences(draw):
    """With no capital, digit or bracket, so that no part of a tag can come from the text."""
    text, spans = "", []
    for type in draw(st.lists(st.sampled_from([None, *ENTITY_TYPES]), max_size=20)):
        word = draw(st.sampled_from(["ann", "oslo", "met", "好"]))
        spans += [Span(len(text), len(text) + len(word), type)] if type else []
        text += word + draw(st.sampled_from(["", " "]))
    return Sentence(text, tuple(spans))


@pytest.mark.parametrize("method", METHODS)
@seeded
@given(st.lists(lowercase_sentences(), min_size=1, max_size=3), st.data())
def test_no_tag_leaks_whatever_the_model_emits(subwords, method, lines, data):
    def babble(source, vocabulary):
        own = st.sampled_from([0, 1, *source, *subwords.encode("met")])
        ids = st.lists(own | st.sampled_from([0, *vocabulary.ids.values()]), max_size=12)
        return data.draw(st.lists(ids, min_size=1, max_size=3))

    translations = translate(method, subwords, lines, babble)
    assert len(translations) == len(lines)
    assert set("".join(translations)) <= set("ann oslo met 好")


@pytest.mark.parametrize("method", METHODS)
@seeded
@given(texts)
@example(MARKUP)
def test_typed_markup_is_never_taken_for_a_tag(subwords, method, text):
    (copied,) = translate(method, subwords, [Sentence(text)], lambda source, _: [source])
    assert copied == (text if text.strip() else "")


@seeded
@given(st.lists(sentences(), min_size=1, max_size=3))
def test_spans_survive_json_lines(tmp_path_factory, marked):
    write_lines(path := tmp_path_factory.getbasetemp() / "marked.jsonl", map(json_line, marked))
    assert read_annotations(path) == marked


@settings(seeded, max_examples=5)
@given(st.randoms(use_true_random=True))
def test_no_score_interval_or_p_value_depends_on_the_order_of_the_lines(chance):
    def sentence(number):
        name = chance.choice(["Ann", "Bob", "Eve"])
        spans = [Span(0, 3, "PER")] * (chance.random() < 0.9)
        return Sentence(f"{name} wrote letter {number} on day {chance.randrange(3)}", tuple(spans))

    def results(lines):
        source, reference, *outputs = zip(*lines, strict=True)
        by_line = [[one] for one in reference]
        scorer = Scorer(TestData("t", EN_DE, by_line, "gold", source=source, source_is_tagged=True))
        for name, output in zip("ab", outputs, strict=True):
            scorer.add(name, Output(output, is_tagged=True))
        return scorer.results()

    lines = [[sentence(number) for _ in range(4)] for number in range(150)]
    assert results(chance.sample(lines, len(lines))) == results(lines)


@seeded
@given(made_of(*"ab\t,;\"' \n\r#=", "PER", "en", "de", "sep=", "```", "\xa0"))
def test_a_dictionary_is_refused_or_gives_names_that_can_be_stored(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "names.txt").write_bytes(text.encode())
    with suppress(UserError):
        names = read_names(path, EN_DE, is_dictionary=True)
        assert all(side and side == normalise(side) for name in names for side in name[:2])
        save_names(path, names)
        assert load_names(path) == names


@seeded
@given(st.lists(st.builds(Name, *[st.text(min_size=1).map(normalise).filter(bool)] * 2, st.none())))
def test_any_name_can_be_stored(tmp_path_factory, names):
    save_names(path := tmp_path_factory.getbasetemp() / "stored.tsv", names)
    assert load_names(path) == names


@seeded
@given(made_of("\t", " ", "\n", "a", "1", "#", "O", "B-PER", "I-PER", "Word", "Sent", "-DOCSTART-"))
@example("\t\tWord\n3\tI-E")  # found by fuzzing: a header wider than a row
def test_columns_are_refused_or_give_spans_of_the_text(text):
    with suppress(UserError):
        for sentence in parse_columns("gold", text.split("\n"), " "):
            assert all(
                0 <= start < end <= len(sentence.text) for start, end, _ in sentence.entities
            )


@seeded
@given(st.dictionaries(st.tuples(*[st.integers(0, 999)] * 2), st.sampled_from("-p?")))
def test_links_read_back(links):
    gold = parse_links(" ".join(f"{i}{mark}{j}" for (i, j), mark in links.items()))
    assert gold == ({link for link, mark in links.items() if mark == "-"}, set(links))


@seeded
@given(made_of("a", "好", "@", "@@", " ", "@@ "), st.sampled_from([" ", ""]))
def test_each_bpe_piece_spells_its_place_in_the_line(line, separator):
    text, pieces = join_pieces(line, separator)
    assert [piece.text for piece in pieces] == line.split()
    for token, (start, end, _) in pieces:
        assert text[start:end] == (token.removesuffix("@@") or token)


@pytest.mark.parametrize("method", METHODS)
@seeded
@given(lowercase_sentences())
@example(Sentence("we met Ann (Oslo)", (Span(7, 10, "PER"), Span(12, 16, "LOC"))))
def test_a_model_that_copies_gives_the_line_back_with_its_spaces(subwords, method, sentence):
    (copied,) = translate(method, subwords, [sentence], lambda source, _: [source])
    assert copied == sentence.text


SHORT_LINES = st.text("ab c.,1-&;é𠀀\xa0", max_size=12)


@given(st.lists(st.tuples(SHORT_LINES, st.lists(SHORT_LINES, min_size=1, max_size=3)), min_size=1))
def test_each_lines_counts_are_sacrebleus(lines):
    outputs, references = zip(*lines, strict=True)
    streams = list(zip_longest(*references))
    for ours, theirs in ((Bleu(references, "13a"), BLEU()), (Chrf(references), CHRF())):
        expected = theirs._extract_corpus_statistics(outputs, streams)
        assert ours.counts(outputs).rows.tolist() == expected
        assert ours.signature == str(theirs.get_signature())
