"""OpenNMT-py."""

import json
import math
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import is_zipfile

import numpy as np

from ne_translator.engine import Sequences, Task, Validation
from neint.engines.outside.base import (
    ADAM_BETA2,
    DIVERGED,
    LOG,
    OUTPUT,
    Options,
    Outputs,
    OutsideEngine,
    spelled,
)
from neint.engines.outside.toolkit import Toolkit
from neint.engines.recipe import FACTOR_WIDTH
from neint.engines.shape import Shape
from neint.files.lines import read_lines, store_lines

_MODEL = "model.pt"
_BUCKET = 262_144
"""OpenNMT-py shuffles only within buckets of this many pairs."""
_SPECIAL_TOKENS = 4
"""It adds its own for the unknown, padding, a start and an end."""
_LOADERS_FOR_A_GPU = 2
_MOST_UPDATES_A_REPORT = 20
_TRAINING_OVER_RISE = 5
"""The learning rate is highest after a fifth of the updates, unless the warm-up is longer."""
_GPU_DECODING_TOKENS, _CPU_DECODING_TOKENS = 8192, 1024


class OpenNMT(OutsideEngine):
    toolkit = Toolkit(
        "opennmt",
        "OpenNMT-py 3.5.1",
        (
            *("OpenNMT-py==3.5.1", "pyonmttok==1.38.1", "configargparse==1.7"),
            *("fasttext-predict", "pyahocorasick"),  # imported at its start, and never used here
        ),
        newest_python=(3, 12),
        needs_newest_python="pyonmttok",
    )
    modules = "onmt.bin.train", "onmt.bin.translate"
    update_pattern = re.compile(r"Step\s+(\d+)/")

    def prepare_training(self, task: Task, shape: Shape, work: Path) -> Options:
        recipe, factors = self.recipe, task.factors
        corpora = {}
        for name, (sources, targets) in (("train", task.train), ("valid", task.dev)):
            order = np.random.default_rng(self.seed).permutation(len(sources))
            store_lines(work / f"{name}.source", np.array([*_with_factors(sources)], object)[order])
            store_lines(work / f"{name}.target", np.array([*spelled(targets)], object)[order])
            corpora[name] = {"path_src": f"{name}.source", "path_tgt": f"{name}.target"}
        store_lines(work / "vocabulary", map(str, range(task.vocabulary_size)))
        for stream, size in enumerate(factors.sizes):
            store_lines(work / f"vocabulary_feat{stream}", map(str, range(size)))

        taken = FACTOR_WIDTH * len(factors.sizes) if factors.combine == "concat" else 0
        # It counts a pair's longer side, with a start and an end, where neint counts the target.
        source_lengths, target_lengths = (side.lengths for side in task.train)
        its_count = np.maximum(source_lengths, target_lengths + 2).mean()
        our_count = target_lengths.mean() + 1
        batch = round(recipe.batch_tokens * (its_count / our_count))
        # It validates at multiples of the interval only, so the last update has to be one.
        wanted = min(recipe.validation_interval(task.dev), recipe.updates)
        interval = next(n for n in range(wanted, recipe.updates + 1) if recipe.updates % n == 0)
        saved = _checkpoints(work)
        return {
            "data": json.dumps(corpora),
            "src_vocab": "vocabulary",
            "share_vocab": True,
            "src_vocab_size": task.vocabulary_size + _SPECIAL_TOKENS,
            **_factor_options(shape),
            "feat_merge": factors.combine,
            "feat_vec_size": FACTOR_WIDTH if taken else False,
            "encoder_type": "transformer",
            "decoder_type": "transformer",
            "self_attn_type": "scaled-dot",
            "enc_layers": recipe.encoder_layers,
            "dec_layers": recipe.decoder_layers,
            "hidden_size": recipe.width,
            "src_word_vec_size": recipe.width - taken,
            "tgt_word_vec_size": recipe.width,
            "share_embeddings": not taken,
            "share_decoder_embeddings": True,
            "position_encoding": True,
            "heads": recipe.heads,
            "transformer_ff": recipe.feed_forward,
            "dropout": recipe.dropout,
            "attention_dropout": recipe.inner_dropout,
            "label_smoothing": recipe.label_smoothing,
            "param_init": 0,
            "param_init_glorot": True,
            "batch_type": "tokens",
            "normalization": "tokens",
            "batch_size": batch,
            "valid_batch_size": batch,
            "bucket_size": min(_BUCKET, len(source_lengths)),
            "num_workers": _LOADERS_FOR_A_GPU if self.on_gpu else 0,
            "optim": "adam",
            "adam_beta2": ADAM_BETA2,
            "max_grad_norm": 1,
            **self._schedule(),
            "train_steps": recipe.updates,
            "valid_steps": interval,
            "save_checkpoint_steps": interval,
            "early_stopping": recipe.patience,
            "early_stopping_criteria": "ppl",
            "keep_checkpoint": 2 * recipe.patience + 1,
            "report_every": min(interval, _MOST_UPDATES_A_REPORT),
            "train_from": saved[max(saved)].name if saved else False,
            "seed": self.seed + 1,  # to it, 0 means no seed
            "gpu_ranks": [0] if self.on_gpu else [],
            "model_dtype": "fp16" if self.on_gpu else "fp32",
        }

    def _schedule(self) -> Options:
        """It has no linear decay. Its rise times its exponential decay makes a curve much like it.

        That is t * exp(-t / peak), which ends near zero and has about the same mean.
        """
        updates = self.recipe.updates
        peak = max(self.recipe.warmup_updates, updates / _TRAINING_OVER_RISE)
        scale = math.sqrt(self.recipe.width) * updates**1.5 * math.e / peak
        return {
            "decay_method": "noamwd",
            "learning_rate": self.recipe.learning_rate * scale,
            "warmup_steps": updates,
            "learning_rate_decay": math.exp(-1 / peak),
            "start_decay_steps": 1,
            "decay_steps": 1,
        }

    def finish_training(self, task: Task, work: Path, model: Path) -> list[Validation]:
        history: dict[int, Validation] = {}
        seconds, loss = 0.0, math.nan
        for line in read_lines(work / LOG):
            if match := re.search(r"(\d+) sec;", line):
                seconds = float(match[1])
            elif match := re.search(r"Validation perplexity: (\S+)", line):
                loss = math.log(float(match[1]))
            elif match := re.search(r"Saving checkpoint \S+_step_(\d+)", line):
                history[int(match[1])] = Validation(int(match[1]), loss, seconds)
        saved = _checkpoints(work)
        if not history or not all(math.isfinite(one.loss) for one in history.values()):
            raise self.toolkit.failure(DIVERGED, work / LOG)
        best = min(saved, key=lambda update: history[update].loss)
        shutil.copyfile(saved[best], model / _MODEL)
        return sorted(history.values())

    def prepare_decoding(
        self, sources: Sequences, shape: Shape, model: Path, work: Path, beam: int
    ) -> Options:
        store_lines(work / "source", _with_factors(sources))
        return {
            "model": model / _MODEL,
            "src": "source",
            "output": OUTPUT,
            **_factor_options(shape),
            "beam_size": beam,
            "n_best": beam,
            "ban_unk_token": True,
            "max_length": shape.output_limits(sources).max(),
            "max_length_ratio": 0,  # its default cuts a name off after a letter or two
            "batch_type": "tokens",
            "batch_size": _GPU_DECODING_TOKENS if self.on_gpu else _CPU_DECODING_TOKENS,
            "self_attn_type": "scaled-dot",
            "gpu": 0 if self.on_gpu else False,
        }

    def read_output(self, lines: list[str], beam: int) -> Iterator[Outputs]:
        # Its --with_score crashes in this release, so there is only the order.
        return zip(*[((text, None) for text in lines)] * beam, strict=False)

    def export(self, folder: Path, out: Path) -> None:
        from argparse import Namespace

        import torch
        from ctranslate2.converters import OpenNMTPyConverter

        with torch.serialization.safe_globals([Namespace]), TemporaryDirectory() as scratch:
            checkpoint = torch.load(folder / "model" / _MODEL, map_location="cpu")
            if factors := checkpoint["vocab"].get("src_feats"):  # the converter wants them by key
                checkpoint["vocab"]["src_feats"] = dict(enumerate(factors))
            torch.save(checkpoint, copy := Path(scratch, _MODEL))
            OpenNMTPyConverter(str(copy)).convert(str(out), force=True)


def _with_factors(sources: Sequences) -> Iterator[str]:
    for index in range(len(sources)):
        yield " ".join("￨".join(map(str, token)) for token in sources[index].tolist())


def _factor_options(shape: Shape) -> Options:
    streams = len(shape.factors.sizes)
    if not streams:
        return {}
    return {"n_src_feats": streams, "transforms": ["inferfeats"]}


def _checkpoints(work: Path) -> dict[int, Path]:
    """By update. One that a kill cut short is no whole archive, and does not count."""
    paths = filter(is_zipfile, work.glob("model_step_*.pt"))
    return {int(path.stem.rpartition("_")[2]): path for path in paths}
