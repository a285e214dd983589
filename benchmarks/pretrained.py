"""Lines a second of a T5 model: with neint and a dictionary, bare CTranslate2, and transformers.

All have the same beam and all the cores, and loading is not timed. Each peer gets the best of a few
settings. The runs take turns, and each one's best time counts.

Usage: python benchmarks/pretrained.py MODEL PAIR SOURCE DICTIONARY [ROUNDS]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ctranslate2
import torch
import transformers

import neint
from neint.backends.pretrained import Pretrained
from neint.backends.pretrained.checkpoints import find_checkpoint
from neint.files.lines import load_lines
from neint.languages import Pair
from neint.runtime.hardware import count_cores

_BEAM, _MOST_TOKENS = Pretrained.beam, 256
_CTRANSLATE2_BATCHES, _TRANSFORMERS_BATCHES = (16, 64), (16, 48)


def with_ctranslate2(model: Any, tokenizer: Any, texts: list[str], batch: int) -> list[str]:
    sources = [tokenizer.convert_ids_to_tokens(ids) for ids in tokenizer(texts)["input_ids"]]
    results = model.translate_batch(
        sources, beam_size=_BEAM, max_batch_size=batch, max_decoding_length=_MOST_TOKENS
    )
    return [tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]


def with_transformers(model: Any, tokenizer: Any, texts: list[str], batch: int) -> list[str]:
    ordered, outputs = sorted(texts, key=len), []
    for start in range(0, len(ordered), batch):
        inputs = tokenizer(ordered[start : start + batch], padding=True, return_tensors="pt")
        with torch.inference_mode():
            ids = model.generate(
                **inputs, num_beams=_BEAM, early_stopping=True, max_new_tokens=_MOST_TOKENS
            )
        outputs += tokenizer.batch_decode(ids, skip_special_tokens=True)
    return outputs


def main(name: str, languages: str, source: str, dictionary: str, rounds: str = "2") -> None:
    pair, lines = Pair.parse(languages), load_lines(source)
    texts = [f"translate {pair.source.name} to {pair.target.name}: {line}" for line in lines]
    ours = neint.Translator(f"hf:{name}", pair=languages, dictionary=dictionary, device="cpu")
    ours.translate(lines[:40])  # it loads its model, and holds its trial of the carriers
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    original = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    folder = str(find_checkpoint(name).folder)
    bare = ctranslate2.Translator(folder, inter_threads=count_cores(), intra_threads=1)

    runs: dict[str, Callable[[], list[str]]] = {"neint": partial(ours.translate, lines)}
    for batch in _CTRANSLATE2_BATCHES:
        runs[f"CTranslate2, {batch}"] = partial(with_ctranslate2, bare, tokenizer, texts, batch)
    for batch in _TRANSFORMERS_BATCHES:
        runs[f"transformers, {batch}"] = partial(
            with_transformers, original, tokenizer, texts, batch
        )
    seconds: dict[str, list[float]] = {label: [] for label in runs}
    for _ in range(int(rounds)):
        for label, run in runs.items():
            torch.set_num_threads(count_cores())
            started = time.monotonic()
            run()
            seconds[label].append(time.monotonic() - started)
    for label, times in seconds.items():
        share = min(times) / min(seconds["neint"])
        print(f"{label}: {len(lines) / min(times):.1f} lines a second, {share:.2f} of neint's time")


if __name__ == "__main__":
    main(*sys.argv[1:])
