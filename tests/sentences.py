"""Sentences, knowledge and model outputs, written so that a test can be read."""

from ne_translator.memory import Memory
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.names.document import Document
from neint.names.knowledge import Knowledge
from neint.text.sentence import Sentence, Span


def tagged(text, **names):
    spans = [
        Span(text.index(name), text.index(name) + len(name), type)
        for type, listed in names.items()
        for name in listed.split(",")
    ]
    return Sentence(text).with_entities(spans)


def knowing(dictionary=(), memory=None, pair="en-de"):
    pair = Pair.parse(pair)
    return Knowledge(pair, Dictionary.of(dictionary, pair.source), memory or Memory())


def marked(method, sentence, knowledge):
    return method.mark(Document(knowledge).mark([sentence])[0], knowledge)


def spelled(ids, vocabulary):
    tokens = {id: token for token, id in vocabulary.ids.items()}
    return [tokens.get(id) or vocabulary.subwords.join([id]) for id in ids]


def text_of(ids, vocabulary):
    return "".join(f"[{p}]" if p in vocabulary.ids else p for p in spelled(ids, vocabulary)).strip()


def output(text, vocabulary):
    space, encode = vocabulary.subwords.encode(""), vocabulary.subwords.encode
    words = (
        [*space, vocabulary.ids[w]] if w in vocabulary.ids else encode(w) for w in text.split()
    )
    return [id for ids in words for id in ids]
