"""Beam search over a pretrained model's tokens, by CTranslate2 or by transformers."""

import ctypes
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from neint.backends.pretrained.checkpoints import Checkpoint
from neint.runtime.errors import UserError
from neint.runtime.hardware import Device, DeviceChoice, count_cores, do_without_gpu, pick_device
from neint.runtime.loaded_models import LoadedModel, like_lengths
from neint.text.control_tokens import END, UNKNOWN

Tokens = list[str]
Found = Iterator[tuple[int, list[Tokens]]]
"""Each source's place, with those of its outputs that ended before their limit."""

_CUBLAS = "libcublas.so.12"
"""CTranslate2 needs this one. A torch that is built for CUDA 13 brings another."""
_BATCH_TOKENS: dict[Device, int] = {"cpu": 4096, "cuda": 32_768}
"""Of the sources, times the beam."""
_MOST_TIMES_AS_LONG, _SPARE_TOKENS = 3, 10


class Search(Protocol):
    def run(self, sources: Sequence[Tokens], start: Sequence[str], beam: int) -> Found: ...


def start_search(checkpoint: Checkpoint, choice: DeviceChoice, threads: int | None) -> Search:
    device = pick_device(choice)
    if device == "cuda" and not _has_cublas():
        if checkpoint.is_converted:
            return TransformersSearch(checkpoint, device)
        do_without_gpu(f"CTranslate2 needs {_CUBLAS}, of CUDA 12.", choice)
        device = "cpu"
    return CTranslate2Search(checkpoint, device, threads or count_cores())


def _has_cublas() -> bool:
    try:
        ctypes.CDLL(_CUBLAS)
    except OSError:
        return False
    return True


def _limit(source: Tokens) -> int:
    """An output that gets longer than this is repeating itself."""
    return _MOST_TIMES_AS_LONG * len(source) + _SPARE_TOKENS


def _ended(outputs: Sequence[Tokens], source: Tokens) -> list[Tokens]:
    return [tokens for tokens in outputs if tokens[-1:] == [END] and len(tokens) < _limit(source)]


class CTranslate2Search:
    def __init__(self, checkpoint: Checkpoint, device: Device, threads: int) -> None:
        self._device, self._threads = device, threads if device == "cpu" else 1
        # T5 overflows in fp16, so 8-bit weights go with fp32 on a GPU too.
        precision = "int8_float32" if checkpoint.is_converted else "auto"
        try:
            self._model = LoadedModel(
                "Translator", checkpoint.folder, precision, self._threads, device
            )
        except (RuntimeError, ValueError) as error:
            raise UserError(f"Cannot load {checkpoint.folder}: {error}") from error

    def run(self, sources: Sequence[Tokens], start: Sequence[str], beam: int) -> Found:
        a_share = sum(map(len, sources)) // self._threads + 1  # so that every core gets some
        pending: list[tuple[int, Any]] = []
        for batch in like_lengths(sources, min(_BATCH_TOKENS[self._device] // beam, a_share)):
            results = self._model.get().translate_batch(
                [sources[at] for at in batch],
                target_prefix=[list(start)] * len(batch) if start else None,
                beam_size=beam,
                num_hypotheses=beam,
                max_input_length=0,
                max_decoding_length=_limit(sources[batch[0]]),
                disable_unk=True,
                return_end_token=True,
                asynchronous=True,
            )
            pending += zip(batch, results, strict=True)
        for at, result in pending:
            yield at, _ended(result.result().hypotheses, sources[at])


class TransformersSearch:
    def __init__(self, checkpoint: Checkpoint, device: Device) -> None:
        from neint.engines.pretrained.network import load_pretrained

        self._model = load_pretrained(checkpoint.name).to(device)
        self._device, self._tokens = device, checkpoint.tokens
        self._ids = {token: id for id, token in enumerate(self._tokens)}
        self._has_own_start = bool(checkpoint.settings().get("decoder_start_token"))

    def run(self, sources: Sequence[Tokens], start: Sequence[str], beam: int) -> Found:
        for batch in like_lengths(sources, _BATCH_TOKENS[self._device] // beam):
            rows = self._generate([sources[at] for at in batch], start, beam)
            for number, at in enumerate(batch):
                outputs = map(self._until_end, rows[number * beam : (number + 1) * beam])
                yield at, _ended(list(outputs), sources[at])

    def _generate(self, sources: list[Tokens], start: Sequence[str], beam: int) -> list[list[int]]:
        import torch
        from transformers import GenerationConfig

        config, unknown = self._model.config, self._ids[UNKNOWN]
        pad, longest = config.pad_token_id, len(sources[0])
        rows = [[self._ids.get(token, unknown) for token in source] for source in sources]
        ids = torch.tensor([row + [pad] * (longest - len(row)) for row in rows])
        first = [config.decoder_start_token_id] if self._has_own_start else []
        first += [self._ids[token] for token in start]
        # The model's own settings would force a first token, or end an output that is cut short.
        self._model.generation_config = GenerationConfig(
            num_beams=beam,
            num_return_sequences=beam,
            max_new_tokens=_limit(sources[0]),
            suppress_tokens=[unknown, pad],
            decoder_start_token_id=first[0],
            eos_token_id=self._ids[END],
            pad_token_id=pad,
        )
        outputs = self._model.generate(
            input_ids=ids.to(self._device),
            attention_mask=(ids != pad).to(self._device),
            decoder_input_ids=torch.tensor([first] * len(rows), device=self._device),
        )
        return outputs[:, len(first) :].tolist()

    def _until_end(self, ids: list[int]) -> Tokens:
        end = self._ids[END]
        return [self._tokens[id] for id in ids[: ids.index(end) + 1]] if end in ids else []
