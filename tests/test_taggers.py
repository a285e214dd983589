"""Gold files, the taggers beyond spaCy's own, and what measures them."""

import json
import sys
from collections import Counter
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import pytest
import spacy
import torch

import neint
from neint.files.annotations import read_annotations
from neint.files.lines import read_lines, write_lines
from neint.ner.noise import Noise
from neint.runtime.errors import UserError
from neint.text.sentence import Sentence, Span

TWO = [[("Ann Lee", "PER"), ("Bob", "PER")], [("Oslo", "LOC")]]


def named(sentences):
    return [[(one.name(entity), entity.type) for entity in one.entities] for one in sentences]


def tag(ner, *lines, lang="en"):
    return named(one.sentence for one in neint.annotate(lines, lang=lang, ner=ner))


@pytest.mark.parametrize(
    "text",
    [
        "-DOCSTART- O\n\nAnn I-PER\nLee I-PER\nBob B-PER\n# O\n\nOslo I-LOC\n",
        "Ann NNP B-NP B-PER\nLee NNP I-NP E-PER\nBob NNP B-NP S-PER\n\nOslo NNP B-NP U-LOC\n",
        "# text\n1\tAnn\tB-PER\tO\n2\tLee\tI-PER\tB-LOC\n3\tBob\tB-PER\tO\n\n"
        "#\turl\n1\tOslo\tB-LOC\tO\n",
        "\tSentence #\tWord\tTag\n0\t1.0\tAnn\tB-per\n1\t1.0\tLee\tI-per\n"
        "2\t1.0\tBob\tB-per\n3\t2.0\tOslo\tB-geo\n",
        '{"text": "Ann Lee Bob", "entities": [[0, 7, "PERSON"], [8, 11, "PER"]]}\n'
        '{"text": "Oslo", "entities": [{"start": 0, "end": 4, "type": "GPE"}]}\n',
    ],
    ids=["iob1", "chunks-and-bilou", "numbered-and-nested", "table", "jsonl"],
)
def test_gold_files_of_every_kind(tmp_path, text):
    (tmp_path / "gold").write_text(text)
    assert named(read_annotations(tmp_path / "gold")) == TWO


def test_a_row_without_a_tag_is_named(tmp_path):
    write_lines(tmp_path / "gold", ["Ann B-PER", "Lee"])
    with pytest.raises(UserError, match="line 2: no tag"):
        read_annotations(tmp_path / "gold")


@pytest.mark.parametrize(
    ("file", "sentences", "people"),
    [
        ("GMB_dataset.txt", 2999, 1107),
        ("NER-de-test.tsv", 5100, 1639),
        ("msra_test_bio.txt", 3442, 1973),
        ("wikigold.conll.txt", 1696, 934),
        ("zh_pud-ud-test.iob2", 1000, 473),
    ],
)
def test_real_gold_files_are_read_as_they_are(data, file, sentences, people):
    read = read_annotations(data / "ner" / file, encoding="cp1252" if "GMB" in file else "utf-8")
    assert (len(read), sum(e.type == "PER" for one in read for e in one.entities)) == (
        sentences,
        people,
    )


def test_spacys_score_on_wikigold(data, cli):
    (scores,) = json.loads(
        cli("ner-eval", data / "ner/wikigold.conll.txt", "--lang", "en", "--json").stdout
    )
    assert [round(scores[key], 1) for key in ("precision", "recall", "f1")] == [55.9, 55.3, 55.6]


@pytest.fixture
def ruler(tmp_path):
    """A pipeline of the user's own, which knows two names."""
    nlp = spacy.blank("en")
    patterns = [{"label": "PERSON", "pattern": "Zorblax"}, {"label": "GPE", "pattern": "Berlin"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(tmp_path / "ruler")
    return tmp_path / "ruler"


def test_any_spacy_pipeline_and_combinations_of_two(ruler, tmp_path, cli):
    line = "Angela Merkel left Berlin"
    assert tag(str(ruler), "Zorblax left") == [[("Zorblax", "PER")]]
    assert tag(f"union:spacy:{ruler}+md", line) == [[("Angela Merkel", "PER"), ("Berlin", "LOC")]]
    assert tag(f"intersection:md+{ruler}", line) == [[("Berlin", "LOC")]]

    write_lines(tmp_path / "gold", ["Angela B-PER", "Merkel I-PER", "left O", "Berlin B-LOC"])
    flags = [tmp_path / "gold", "--lang", "en", "--ner", f"md,{ruler}"]
    scores = json.loads(cli("ner-eval", *flags, "--json").stdout)
    assert [(one["precision"], one["recall"]) for one in scores] == [(100, 100), (100, 50)]
    assert "Sentences/s" in cli("ner-eval", *flags).stdout


def test_annotations_serve_as_a_tagger(tmp_path):
    write_lines(tmp_path / "gold", ["Hi O", ", O", "Zed B-PER", "! O"])
    assert tag(f"file:{tmp_path / 'gold'}", "Hi, Zed!", "") == [[("Zed", "PER")], []]
    with pytest.raises(UserError, match="no sentence 'Bye'"):
        tag(f"file:{tmp_path / 'gold'}", "Bye")


def test_a_hugging_face_classifier_reads_lines_longer_than_its_window(tmp_path):
    """A real model, whose few weights are set so that it marks one word."""
    from transformers import BertConfig, BertForTokenClassification, BertTokenizerFast

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "oslo", "far"]
    write_lines(tmp_path / "vocab.txt", words)
    BertTokenizerFast.from_pretrained(tmp_path, model_max_length=40).save_pretrained(tmp_path)
    shape = {"hidden_size": 2, "num_hidden_layers": 0, "num_attention_heads": 1}
    model = BertForTokenClassification(
        BertConfig(vocab_size=7, id2label={0: "O", 1: "B-LOC"}, **shape)
    )
    with torch.no_grad():
        model.bert.embeddings.word_embeddings.weight[:] = torch.eye(2)[[0, 0, 0, 0, 0, 1, 0]] * 9
        model.classifier.weight[:] = torch.eye(2)
    model.save_pretrained(tmp_path)
    assert tag(f"hf:{tmp_path}", "far " * 99 + "Oslo", "") == [[("Oslo", "LOC")], []]


def test_nltks_trees_become_spans(monkeypatch):
    """NLTK's data is not installed, so its two models are stand-ins."""
    import nltk

    def parse(words):
        return nltk.Tree("S", [nltk.Tree("PERSON", words[:2]), *words[2:]])

    tagger = SimpleNamespace(tag=lambda words: [(word, "NNP") for word in words])
    monkeypatch.setattr("nltk.tag.PerceptronTagger", lambda: tagger)
    monkeypatch.setattr("nltk.chunk.ne_chunker", lambda: SimpleNamespace(parse=parse))
    assert tag("nltk", "Ann  Lee left.") == [[("Ann  Lee", "PER")]]


def test_stanzas_entities_become_spans(monkeypatch):
    """Stanza is a stand-in."""
    entities = [SimpleNamespace(start_char=2, end_char=4, type=type) for type in ("GPE",)]
    pipeline = SimpleNamespace(
        bulk_process=lambda lines: [SimpleNamespace(ents=entities)] * len(lines)
    )
    stanza = SimpleNamespace(
        Pipeline=lambda *_, **__: pipeline, __spec__=ModuleSpec("stanza", None)
    )
    monkeypatch.setitem(sys.modules, "stanza", stanza)
    assert tag("stanza", "他在北京", lang="zh") == [[("北京", "LOC")]]


def test_noise_spoils_the_shares_asked_for():
    sentences = [Sentence("x", (Span(0, 1, "PER"),))] * 10_000
    spoilt = Noise(unmarked=0.1, mislabelled=0.4).corrupt(sentences)
    shares = Counter(one.entities[0].type if one.entities else None for one in spoilt)
    assert shares == pytest.approx({"PER": 5000, None: 1000, "LOC": 2000, "ORG": 2000}, rel=0.08)


def test_stats(cli):
    text = "Angela Merkel left Berlin.\nIt rained on Monday.\nIt rained.\n"
    (found,) = json.loads(cli("stats", "-", "--lang", "en", "--json", input=text).stdout)
    assert (found["tokens"], found["entities"]) == (13, {"all": 2, "PER": 1, "LOC": 1, "ORG": 0})
    assert [count for key, count in found.items() if key.startswith("sentences")] == [3, 1, 1, 1]
    assert "33.3%" in cli("stats", "-", "--lang", "en", input=text).stdout


def test_bpe_text_gives_the_thesis_tables_as_sockeyes_files(tmp_path, cli):
    pieces = "Belfast - Gi@@ ants won thanks to Patri@@ ck D@@ w@@ yer\n"
    entities = [[0, 7, "LOC"], [10, 16, "ORG"], [31, 44, "PER"]]
    write_lines(
        tmp_path / "gold",
        [json.dumps({"text": pieces.replace("@@ ", "").strip(), "entities": entities})],
    )
    flags = ["annotate", "--lang", "en", "--bpe", "--ner", f"file:{tmp_path / 'gold'}", "--format"]
    cli(*flags, "factors", "-o", tmp_path / "out", input=pieces)
    assert [next(read_lines(tmp_path / f"out{suffix}")) for suffix in ("", ".class", ".iob")] == [
        pieces.strip(),
        "2 0 3 3 0 0 0 1 1 1 1 1",
        "B O B I O O O B I I I I",
    ]
    coarse = cli(*flags, "factors", "--classes", "coarse", input=pieces).stdout
    assert coarse.split("\t")[1] == "1 0 1 1 0 0 0 1 1 1 1 1"
    assert cli(*flags, "inline", input=pieces).stdout == (
        "<LOC> Belfast </LOC> - <ORG> Gi@@ ants </ORG> won thanks to "
        "<PER> Patri@@ ck D@@ w@@ yer </PER>\n"
    )


def test_gold_labels_and_tokens_as_other_corpora_have_them(tmp_path, capsys):
    rows = ["Ann B-NAME", "left O", "New York B-GPE.NAM", "as O", "mayor B-PER.NOM", "Zed B-THING"]
    write_lines(tmp_path / "gold", rows)
    assert named(read_annotations(tmp_path / "gold")) == [[("Ann", "PER"), ("New York", "LOC")]]
    assert capsys.readouterr().err.count("has the label") == 1


def test_a_tagger_that_cuts_at_spaces_loses_a_korean_names_particle(tmp_path):
    nlp = spacy.blank("xx")
    patterns = [{"label": "LC", "pattern": "서울에서"}, {"label": "OG", "pattern": "삼성전자를"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(tmp_path)
    found = tag(str(tmp_path), "서울에서 삼성전자를 방문했다", lang="ko")
    assert found == [[("서울", "LOC"), ("삼성전자", "ORG")]]


def test_a_classifier_with_xlm_rs_tokeniser_marks_whole_names_and_no_more(tmp_path):
    """The real tokeniser, with no limit set, and a model whose weights mark two pieces."""
    from transformers import AutoTokenizer, XLMRobertaConfig, XLMRobertaForTokenClassification

    tokeniser = AutoTokenizer.from_pretrained(
        "FacebookAI/xlm-roberta-base", model_max_length=10**30
    )
    tokeniser.save_pretrained(tmp_path)
    shape = {"hidden_size": 2, "num_hidden_layers": 0, "num_attention_heads": 1}
    config = XLMRobertaConfig(
        vocab_size=len(tokeniser),
        max_position_embeddings=66,
        id2label={0: "O", 1: "B-LOC"},
        **shape,
    )
    model = XLMRobertaForTokenClassification(config)
    with torch.no_grad():
        words = model.roberta.embeddings.word_embeddings.weight
        words[:] = torch.tensor([9.0, 0])
        words[tokeniser.convert_tokens_to_ids(["▁Berlin", "北京"])] = torch.tensor([0, 9.0])
        model.classifier.weight[:] = torch.eye(2)
    model.save_pretrained(tmp_path)
    lines = "In Berlin, or Berlin.", "far " * 300 + "Berlin", "我爱北京。"
    berlin, beijing = ("Berlin", "LOC"), ("北京", "LOC")
    assert tag(f"hf:{tmp_path}", *lines) == [[berlin, berlin], [berlin], [beijing]]
