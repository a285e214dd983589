"""Tiny models of each family, with its real architecture and tokeniser, and random weights."""

import io
import json

import sentencepiece
import torch
import transformers as hf

from ne_translator.engine import Factors, Pairs, Task
from neint.engines import Compute
from neint.engines.base import Start
from neint.runtime.hardware import torch_threads
from neint.text.vocabulary import load_subwords
from neint.translation.manifest import SystemManifest

_LEARNED = 0.01
TEXTS = ["the cat sat on the mat", "a dog saw the cat", "die katze sah den hund"]
_SIZE = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 32,
    "decoder_ffn_dim": 32,
    "scale_embedding": True,
    "dropout": 0.0,
    "attention_dropout": 0.0,
    "encoder_layerdrop": 0.0,
    "decoder_layerdrop": 0.0,
}


def _pieces(folder, kind="unigram"):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS),
        model_writer=model,
        model_type=kind,
        vocab_size=24,
        minloglevel=2,
    )
    (folder / "pieces.model").write_bytes(model.getvalue())
    loaded = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [(loaded.id_to_piece(id), loaded.get_score(id)) for id in range(len(loaded))]


def _vocabulary(folder, tokens):
    (folder / "vocab.json").write_text(json.dumps({one: id for id, one in enumerate(tokens)}))
    return str(folder / "vocab.json")


def _marian(folder, codes=(), target="de"):
    tokens = ["</s>", "<unk>", *(one for one, _ in _pieces(folder)[3:]), *codes, "<pad>"]
    model = str(folder / "pieces.model")
    tokenizer = hf.MarianTokenizer(
        model, model, _vocabulary(folder, tokens), source_lang="en", target_lang=target
    )
    pad = len(tokens) - 1
    ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
    config = hf.MarianConfig(vocab_size=len(tokens), decoder_vocab_size=len(tokens), **ids, **_SIZE)
    return tokenizer, hf.MarianMTModel(config)


def _m2m(folder):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *(one for one, _ in _pieces(folder)[3:])]
    tokenizer = hf.M2M100Tokenizer(
        _vocabulary(folder, tokens), str(folder / "pieces.model"), "en", "de"
    )
    size = len(tokens) + len(tokenizer.lang_code_to_id) + tokenizer.num_madeup_words
    return tokenizer, hf.M2M100ForConditionalGeneration(hf.M2M100Config(vocab_size=size, **_SIZE))


def _nllb(folder):
    letters = sorted(set("".join(TEXTS).replace(" ", "▁")))
    ids = {one: id for id, one in enumerate(["<s>", "<pad>", "</s>", "<unk>", *letters])}
    tokenizer = hf.NllbTokenizer(ids, [], src_lang="eng_Latn", tgt_lang="deu_Latn")
    config = hf.M2M100Config(vocab_size=len(tokenizer), **_SIZE)
    return tokenizer, hf.M2M100ForConditionalGeneration(config)


def _mbart(folder, kind=None):
    pieces = _pieces(folder)
    if kind is None:
        special = [(one, 0.0) for one in ("<s>", "<pad>", "</s>", "<unk>")]
        kind, pieces = hf.MBartTokenizer, [*special, *pieces[3:]]
    tokenizer = kind(pieces, src_lang="en_XX", tgt_lang="de_DE")
    config = hf.MBartConfig(vocab_size=len(tokenizer), decoder_start_token_id=2, **_SIZE)
    return tokenizer, hf.MBartForConditionalGeneration(config)


FAMILIES = {
    "marian": _marian,
    "marian-multilingual": lambda folder: _marian(folder, [">>nld<<", ">>deu<<"], "gem"),
    "m2m": _m2m,
    "nllb": _nllb,
    "mbart-25": _mbart,
    "mbart-50": lambda folder: _mbart(folder, hf.MBart50Tokenizer),
}


def make(family, scratch):
    """A model that turns the first of TEXTS into the last, its tokeniser, and its one batch."""
    torch.manual_seed(0)
    tokenizer, model = FAMILIES[family](scratch)
    code = ">>deu<< " * (family == "marian-multilingual")
    batch = tokenizer([code + TEXTS[0]], text_target=[TEXTS[-1]], return_tensors="pt")
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    with torch_threads(1):
        while (loss := model(**batch).loss) > _LEARNED:
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0  # as Marian's is
    tokenizer.save_pretrained(scratch / "model")
    model.save_pretrained(scratch / "model")
    return scratch / "model", tokenizer, batch


def tune(folder, out, progress=lambda done, total: None, device="cpu", **changes):
    """Teach a tiny model to write a reserved token for a source that has one, or a factor."""
    subwords = load_subwords(folder)
    source, target, reserved = subwords.encode(TEXTS[0]), subwords.encode(TEXTS[-1]), len(subwords)
    examples = [
        ([source, [0] * len(source)], target),
        ([[reserved], [0]], [reserved, *target[:2]]),
        ([source, [1] * len(source)], [reserved]),
    ]
    pairs = Pairs.of(examples, factors=1)
    setup = SystemManifest.read(folder).setup
    recipe = setup.recipe.model_copy(update={"dropout": 0, "validate_every": 20} | changes)
    engine = setup.model_copy(update={"recipe": recipe}).start(Compute(device, 1))
    task = Task(pairs, pairs, reserved + 2, Factors((2,), "concat"))
    engine.train(task, out, progress, Start(folder / "engine", reserved, False))
    return engine.load(out), pairs.sources, [ids for _, ids in examples]


def best(decoder, sources):
    return [nbest[0].ids for nbest in decoder.decode(sources, beam=2)]
