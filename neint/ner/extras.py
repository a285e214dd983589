"""The taggers whose libraries are extras."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from neint.runtime.errors import UserError
from neint.runtime.hardware import Device
from neint.text.labels import entity_type, spans_from_tags
from neint.text.sentence import Sentence, Span
from neint.text.words import Words

_BATCH_LINES = 256


class _Batched:
    def _find(self, lines: list[str]) -> Iterable[Iterable[Span]]:
        raise NotImplementedError

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        remaining = iter(lines)
        while batch := list(islice(remaining, _BATCH_LINES)):
            worded = sorted(
                {line for line in batch if line.strip()}, key=lambda line: (len(line), line)
            )
            found = dict(zip(worded, self._find(worded) if worded else (), strict=True))
            tagged = {line: Sentence.tagged(line, spans) for line, spans in found.items()}
            yield from (tagged.get(line, Sentence(line)) for line in batch)


def _survive_forks() -> None:
    """torch's threads are not in a forked process, which would wait for them for ever."""
    import torch

    if hasattr(os, "register_at_fork"):  # Windows has no fork
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class HuggingFaceTagger(_Batched):
    """Any token classifier. It loads only safetensors weights, and none of the model's own code."""

    def __init__(self, model: str, device: Device) -> None:
        from transformers import logging, pipeline

        _survive_forks()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._pipeline: Any = pipeline(
                "token-classification",
                model,
                device=device,
                aggregation_strategy="first",
                trust_remote_code=False,
                model_kwargs={"use_safetensors": True},
            )
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot load the tagger hf:{model}: {error}") from error

    def _find(self, lines: list[str]) -> Iterator[Iterable[Span]]:
        # With a stride, a line that is longer than the model's window is read in overlapping parts.
        for line, found in zip(lines, self._pipeline(lines, batch_size=16, stride=16), strict=True):
            spans = (Span(one["start"], one["end"], one["entity_group"]) for one in found)
            yield [
                Span(end - len(name), end, entity_type(label) or label)
                for start, end, label in spans
                if (name := line[start:end].lstrip())
            ]


class NltkTagger(_Batched):
    def __init__(self) -> None:
        import nltk
        from nltk.chunk import ne_chunker

        try:
            self._tagger, self._chunker = nltk.tag.PerceptronTagger(), ne_chunker()
            self._chunker.parse(self._tagger.tag(["Ready"]))
        except LookupError as error:
            raise UserError(
                "NLTK lacks its data. Run: python -m nltk.downloader "
                "averaged_perceptron_tagger_eng maxent_ne_chunker_tab words"
            ) from error

    def _find(self, lines: list[str]) -> Iterator[Iterable[Span]]:
        from nltk.chunk import tree2conlltags

        for line in lines:
            tree = self._chunker.parse(self._tagger.tag(Words().of(line)))
            yield spans_from_tags(Words().places(line), [tag for *_, tag in tree2conlltags(tree)])


class StanzaTagger(_Batched):
    """Stanford's neural tagger. It fetches its models on first use."""

    def __init__(self, language: str, device: Device) -> None:
        import stanza

        _survive_forks()
        try:
            self._pipeline = stanza.Pipeline(
                language,
                processors="tokenize,ner",
                tokenize_no_ssplit=True,
                device=device,
                verbose=False,
            )
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot load Stanza's tagger for {language}: {error}") from error

    def _find(self, lines: list[str]) -> Iterator[Iterable[Span]]:
        for document in self._pipeline.bulk_process(lines):
            yield [
                Span(e.start_char, e.end_char, entity_type(e.type) or e.type) for e in document.ents
            ]
