import json
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import spacy
import torch
from pretended_gpu import PretendedGpu

import neint
from neint.experiment.graph import Graph
from neint.experiment.steps import texts
from neint.files.lines import read_lines
from neint.languages import Pair
from neint.ner import pipelines
from neint.ner.choices import choose_taggers
from neint.ner.segmenter import Segmenter
from neint.ner.spacy import SpacyTagger
from neint.runtime.errors import UserError
from neint.runtime.hardware import torch_threads
from neint.text.labels import entity_type
from neint.text.sentence import Sentence

AWKWARD = ["", "  ", "Hi  Bob \t Smith", "Visit (Paris) or Norvik Inc.", "他住在New York。🙂"]


def assert_same_as_spacy(pipeline, lines, device="cpu"):
    folder = pipelines.find_pipeline(pipeline)
    ours = [
        sorted([*one.entities, *one.others])
        for one in SpacyTagger(folder, device=device).tag(lines)
    ]
    others = set(spacy.util.load_config(folder / "config.cfg")["nlp"]["pipeline"]) - {"ner"}
    spacys = [
        [
            (e.start_char, e.start_char + len(e.text.rstrip()), entity_type(e.label_) or e.label_)
            for e in doc.ents
        ]
        for doc in spacy.load(folder, exclude=others).pipe(lines)
    ]
    assert sum(map(len, ours)) > len(lines) / 2
    assert sum(a != b for a, b in zip(ours, spacys, strict=True)) <= len(lines) // 1000


@pytest.fixture
def by_our_network(monkeypatch):
    monkeypatch.setattr("neint.ner.spacy._TOKENS_WORTH_TORCH", 0)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_our_network_finds_spacys_entities(corpus, language, by_our_network):
    lines = [*AWKWARD, *read_lines(corpus / f"test.{language}")]
    assert_same_as_spacy(f"{language}_core_web_md", [*lines, " ".join(lines)])


def test_our_network_finds_spacys_entities_in_real_text(data):
    assert_same_as_spacy("de_core_news_md", list(read_lines(data / "parallel/en-de/test.de")))


def test_our_segmenter_finds_spacys_chinese_words(data):
    folder, lines = pipelines.find_pipeline("zh_core_web_md"), data / "parallel/zh-en/test.zh"
    theirs = spacy.load(folder, exclude=["ner", "parser", "tagger"]).tokenizer.pkuseg_seg
    lines = [*AWKWARD, *read_lines(lines)]
    assert Segmenter.of_pipeline(folder).cut(lines) == list(map(theirs.cut, lines))


def test_a_few_lines_get_spacys_entities_without_torch(corpus):
    assert_same_as_spacy("en_core_web_md", [*AWKWARD, *read_lines(corpus / "test.en")])
    program = (
        "import sys; from neint.cli import main;"
        "main(['annotate', '--lang', 'en'], standalone_mode=False); print('torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], input=b"We saw Oslo.")
    assert b"LOC" in printed and printed.endswith(b"False\n")


def test_our_network_has_no_threads_to_spin_and_leaves_the_caller_its_own(by_our_network):
    threads = set()

    class Watch(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            threads.add(torch.get_num_threads())
            return function(*args, **kwargs or {})

    tagger = SpacyTagger(pipelines.find_pipeline("en_core_web_md"))
    with torch_threads(2):
        with Watch():
            list(tagger.tag(["We saw Oslo."]))
        assert (threads, torch.get_num_threads()) == ({1}, 2)


def test_a_batch_with_no_entity_or_no_word(by_our_network):
    tagger = SpacyTagger(pipelines.find_pipeline("en_core_web_md"))
    for line in ("it is", ""):
        assert list(tagger.tag([line])) == [Sentence(line)]


def test_our_network_finds_spacys_entities_on_a_gpu(corpus, by_our_network):
    """Where there is none, it is pretended."""
    lines = [*AWKWARD, *read_lines(corpus / "test.en")]
    with nullcontext() if torch.cuda.is_available() else PretendedGpu() as pretended:
        assert_same_as_spacy("en_core_web_md", lines, "cuda")
    assert not pretended or pretended.calls > 100


@pytest.mark.parametrize(
    ("ner", "choice", "device"),
    [
        ("md", "auto", "cpu"),
        ("md", "cuda", "cuda"),
        ("hf:x", "auto", "cuda"),
        ("hf:x", "cpu", "cpu"),
    ],
)
def test_which_taggers_get_the_gpu(cli, monkeypatch, ner, choice, device):
    load = Mock(return_value=SimpleNamespace(tag=lambda lines: map(Sentence, lines)))
    monkeypatch.setattr("neint.runtime.gpus.has_driver", lambda: True)
    monkeypatch.setattr("neint.runtime.gpus.obstacle", lambda: None)
    monkeypatch.setattr("neint.names.tagging.load_tagger", load)
    cli("annotate", "--lang", "en", "--ner", ner, "--device", choice, input="Oslo")
    assert load.call_args.kwargs["device"] == device


def test_a_comparison_tags_on_the_gpu_only_with_a_deep_tagger(tmp_path):
    graph = Graph(tmp_path)
    for name in ("en_core_web_md", "union:hf:x+nltk"):
        graph.add("tag", name, texts.tag, tagger=texts.TaggerName(name, name))
    assert [step.accelerated for step in graph.steps.values()] == [False, True]


def test_jieba_gives_spans_of_the_line():
    ((sentence, _),) = neint.annotate(["昨天 习近平在北京访问了联合国"], lang="zh-CN", ner="jieba")
    found = [(sentence.name(entity), entity.type) for entity in sentence.entities]
    assert found == [("习近平", "PER"), ("北京", "LOC"), ("联合国", "ORG")]


def test_choosing_taggers():
    zh, de = Pair.parse("zh-de")
    assert choose_taggers("sm, jieba", [zh, de]) == {zh: "jieba", de: "de_core_news_sm"}
    with pytest.raises(UserError, match="Did you mean 'jieba'"):
        choose_taggers("jeiba", [zh])
    with pytest.raises(UserError, match="jieba is not for de"):
        choose_taggers("jieba", [de])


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
        (folder := Path(command[-1]) / "ru_core_news_md" / command[4]).mkdir(parents=True)
        (folder / "config.cfg").touch()
        return SimpleNamespace(returncode="ru_core_news_md-3.8.0" not in command)

    monkeypatch.setenv("NEINT_CACHE", str(tmp_path))
    monkeypatch.setattr(pipelines, "_download", nothing)
    monkeypatch.setattr(pipelines, "subprocess", SimpleNamespace(run=download))
    assert pipelines.find_pipeline("ru_core_news_md").is_dir()
    with pytest.raises(UserError, match=r"copy the folder .* to .*sw_core_news_md-3\.8\.0"):
        pipelines.find_pipeline("sw_core_news_md")
