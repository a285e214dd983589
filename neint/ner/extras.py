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
_WINDOWS_AT_ONCE = 16
_USUAL_WINDOW = 512
_RESERVED_POSITIONS = 2
"""RoBERTa and its kin count their positions from 2."""
_PARTS_OF_OVERLAP = 8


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
        from transformers import AutoModelForTokenClassification, AutoTokenizer, logging

        _survive_forks()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokeniser: Any = AutoTokenizer.from_pretrained(model, trust_remote_code=False)
            self._model = AutoModelForTokenClassification.from_pretrained(
                model, trust_remote_code=False, use_safetensors=True
            ).to(device)
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot load the tagger hf:{model}: {error}") from error
        positions = getattr(self._model.config, "max_position_embeddings", _USUAL_WINDOW)
        self._window = min(self._tokeniser.model_max_length, positions - _RESERVED_POSITIONS)

    def _find(self, lines: list[str]) -> Iterator[Iterable[Span]]:
        """A word has the tag of the piece that holds its first letter."""
        for line, tags in zip(lines, self._tags_by_offset(lines), strict=True):
            places = Words().places(line)
            yield spans_from_tags(places, (tags.get(start, "O") for start, _ in places))

    def _tags_by_offset(self, lines: list[str]) -> list[dict[int, str]]:
        """A line that is longer than the model's window is read in parts that overlap."""
        overlap = self._window // _PARTS_OF_OVERLAP
        windows = self._tokeniser(
            lines,
            truncation=True,
            max_length=self._window,
            stride=overlap,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        found: list[dict[int, str]] = [{} for _ in lines]
        owners, offsets = windows["overflow_to_sample_mapping"], windows["offset_mapping"]
        for line, places, tags in zip(owners, offsets, self._classify(windows), strict=True):
            # Each window is trusted for the half of an overlap that is nearer to its middle.
            first = overlap // 2 if found[line] else 0
            for (start, end), tag in islice(zip(places, tags, strict=False), first, None):
                letters = [at for at in range(start, end) if not lines[line][at].isspace()]
                found[line] |= dict.fromkeys(letters, "O" if tag == "O" else f"I{tag[1:]}")
                found[line] |= dict.fromkeys(letters[:1], tag)
        return found

    def _classify(self, windows: Any) -> Iterator[list[str]]:
        import torch

        # Some models name their labels PER and LOC, with no B or I.
        labels = {
            id: label if label == "O" or label[1:2] in ("-", "_") else f"I-{label}"
            for id, label in self._model.config.id2label.items()
        }
        for start in range(0, len(windows["input_ids"]), _WINDOWS_AT_ONCE):
            some = {"input_ids": windows["input_ids"][start : start + _WINDOWS_AT_ONCE]}
            inputs = self._tokeniser.pad(some, return_tensors="pt", padding_side="right")
            with torch.inference_mode():
                best = self._model(**inputs.to(self._model.device)).logits.argmax(-1)
            yield from ([labels[id] for id in row] for row in best.tolist())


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
                download_method="reuse_resources",  # or it asks the network at every load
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
