import json
from pathlib import Path
from types import SimpleNamespace

import pytest

import neint
from neint.corpus.lines import read_lines
from neint.errors import UserError
from neint.ner import load_tagger, pipelines
from neint.ner.names import choose_taggers

AWKWARD = ["", "  ", "Hi  Bob \t Smith", "Visit (Paris) or Norvik Inc.", "他住在New York。🙂"]


def assert_same_as_spacy(tagger, lines):
    tagger = load_tagger(tagger)
    ours = [
        sorted((span.start, span.end) for span in (*sentence.entities, *sentence.others))
        for sentence in tagger.tag(lines)
    ]
    spacys = [
        [(e.start_char, e.start_char + len(e.text.rstrip())) for e in doc.ents]
        for doc in tagger.nlp.pipe(lines)
    ]
    assert sum(map(len, ours)) > len(lines) / 2
    assert sum(a != b for a, b in zip(ours, spacys, strict=True)) <= len(lines) // 1000


@pytest.mark.parametrize("language", ["en", "zh"])
def test_our_network_finds_spacys_entities(corpus, language):
    lines = [*AWKWARD, *read_lines(corpus / f"test.{language}")]
    assert_same_as_spacy(f"{language}_core_web_md", lines)


def test_our_network_finds_spacys_entities_in_real_text(data):
    assert_same_as_spacy("de_core_news_md", list(read_lines(data / "parallel/en-de/test.de")))


def test_jieba_gives_spans_of_the_line():
    ((sentence, _),) = neint.annotate(["昨天 习近平在北京访问了联合国"], lang="zh-CN", ner="jieba")
    found = [(sentence.name(entity), entity.type) for entity in sentence.entities]
    assert found == [("习近平", "PER"), ("北京", "LOC"), ("联合国", "ORG")]


def test_choosing_taggers():
    assert choose_taggers("sm, jieba", ["zh", "de"]) == {"zh": "jieba", "de": "de_core_news_sm"}
    with pytest.raises(UserError, match="Did you mean 'jieba'"):
        choose_taggers("jeiba", ["zh"])
    with pytest.raises(UserError, match="jieba is not for en"):
        choose_taggers("jieba", ["en"])


def test_annotate_writes_each_format(cli):
    text = "Angela Merkel left Berlin on Monday.\n"

    def annotate(format):
        return cli("annotate", "--lang", "en", "--format", format, input=text).stdout

    entities = [{"start": 0, "end": 13, "type": "PER"}, {"start": 19, "end": 25, "type": "LOC"}]
    assert json.loads(annotate("jsonl")) == {"text": text.strip(), "entities": entities}
    assert annotate("inline") == "<PER> Angela Merkel </PER> left <LOC> Berlin </LOC> on Monday .\n"
    assert annotate("factors").split("\t")[1:] == ["1 1 0 2 0 0 0", "B I O B O O O\n"]
    assert annotate("conll").startswith("Angela\tB-PER\nMerkel\tI-PER\nleft\tO\n")


def test_a_pipeline_that_conda_forge_lacks_comes_from_spacy_or_is_explained(tmp_path, monkeypatch):
    async def nothing(name, destination):
        return False

    def download(command, capture_output):
        (Path(command[-1]) / "ru_core_news_md" / command[4]).mkdir(parents=True)
        return SimpleNamespace(returncode="ru_core_news_md-3.8.0" not in command)

    monkeypatch.setenv("NEINT_CACHE", str(tmp_path))
    monkeypatch.setattr(pipelines, "_download", nothing)
    monkeypatch.setattr(pipelines, "subprocess", SimpleNamespace(run=download))
    assert pipelines.find_pipeline("ru_core_news_md").is_dir()
    with pytest.raises(UserError, match=r"copy the folder .* to .*sw_core_news_md-3\.8\.0"):
        pipelines.find_pipeline("sw_core_news_md")
