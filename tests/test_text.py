import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from neint.runtime.errors import UserError
from neint.text.sentence import Sentence, Span
from neint.text.splitting import split
from neint.text.subwords import LearnedSubwords

MARKUP = "ping @@ me a ||| b Home￨News <unk> </s> <PER> PER1 </PER> a▁b <0x41> AT&T: 3 < 5"
texts = st.text() | st.lists(st.sampled_from([*MARKUP.split(), " ", "  ", "▁", "好", "\r"])).map(
    "".join
)


@st.composite
def sentences(draw):
    text = draw(texts)
    edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    spans = [Span(a, b, "PER") for a, b in zip(edges[::2], edges[1::2], strict=False) if a < b]
    return Sentence(text, tuple(spans))


@settings(max_examples=500, derandomize=True, deadline=None)
@given(texts)
@example(MARKUP)
@example(" 他住在New York。 \u2028Zoe\u0308 🙂\t\0")
def test_subwords_round_trip_any_text(subwords, text):
    assert subwords.decode(subwords.encode(text)) == text


@settings(max_examples=500, derandomize=True, deadline=None)
@given(sentences(), st.booleans())
@example(Sentence("中法关系", (Span(0, 1, "LOC"), Span(1, 2, "LOC"))), True)
def test_cutting_at_entities_keeps_the_line_and_the_spans(subwords, sentence, attach):
    stretches = subwords.cut(sentence, attach_spaces=attach)
    assert subwords.decode([id for ids, _ in stretches for id in ids]) == sentence.text
    cut = {entity: subwords.join(ids) for ids, entity in stretches if entity}
    assert tuple(cut) == sentence.entities
    for entity, text in cut.items():
        name = sentence.name(entity)
        assert text in ((name, f" {name}") if attach else (name,))


def test_an_entity_that_is_a_whole_word_is_cut_as_the_baseline_cuts_it(subwords):
    sentence = Sentence("Li Wei left Oslo", (Span(0, 6, "PER"), Span(12, 16, "LOC")))
    assert [id for ids, _ in subwords.cut(sentence) for id in ids] == subwords.encode(sentence.text)


def test_too_few_subwords_for_the_characters_is_explained():
    with pytest.raises(UserError, match="subwords"):
        LearnedSubwords.learn([chr(0x4E00 + i) * 3 for i in range(500)], 300)


def test_long_lines_split_at_sentences_and_never_inside_an_entity():
    text = "Dr. Ames spoke. She flew to New York City today"
    sentence = Sentence(text, (Span(28, 41, "LOC"),))
    parts = split(sentence, lambda part: len(part.text) <= 20)
    assert parts[0].text == "Dr. Ames spoke."
    assert " ".join(part.text for part in parts) == text
    assert [part.name(entity) for part in parts for entity in part.entities] == ["New York City"]


@settings(derandomize=True, deadline=None)
@given(sentences())
def test_splitting_loses_nothing_but_spaces(sentence):
    parts = split(sentence, lambda part: len(part.text) <= 5)
    assert all(len(part.text) <= 5 for part in parts)
    assert "".join("".join(part.text for part in parts).split()) == "".join(sentence.text.split())
