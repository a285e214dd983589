"""Runs the weights of spaCy's entity recogniser in torch, to the same result but faster.

Each distinct token of a batch is embedded once, and the window layers run over the batch end to
end. Outside an entity the transition system's state is the token alone, so all tokens choose at
once whether an entity would start there, and all those entities then grow side by side.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH, NORM, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor
from torch.nn import functional as F

from neint.runtime.hardware import Device, torch_threads
from neint.runtime.matrices import linear
from neint.text.sentence import Span

_COLUMNS = [ORTH, NORM, SPACY, IS_SPACE, SENT_START, IDX, LENGTH]
_CPU_CHUNK = 1024
"""Tokens whose activations fit a processor's cache."""
_GPU_CHUNK = 65_536


class Network:
    @torch_threads(1)
    def __init__(self, nlp: Language, device: Device) -> None:
        recogniser: Any = nlp.get_pipe("ner")
        nodes = list(recogniser.model.get_ref("tok2vec").walk(order="dfs_pre"))

        def named(name: str) -> list[Any]:
            return [node for node in nodes if node.name == name]

        self._vocab, self._device = nlp.vocab, device
        self._chunk = _CPU_CHUNK if device == "cpu" else _GPU_CHUNK
        self._features, self._tables = named("extract_features")[0], named("hashembed")
        self._vectors = named("static_vectors")
        self._mix, *self._windows = (
            _Maxout(maxout, norm, device)
            for maxout, norm in zip(named("maxout"), named("layernorm"), strict=True)
        )
        self._transitions = _Transitions(recogniser, *named("linear"), device=device)

    # The products are small. On busy cores, threads would spend thirty times as long on waiting
    # for each other, and much text goes to worker processes anyway.
    @torch_threads(1)
    @torch.inference_mode()
    def recognise(self, docs: list[Doc]) -> list[list[Span]]:
        """Each document's entities, by their characters and with spaCy's labels."""
        lengths = np.array([len(doc) for doc in docs])
        found: list[list[Span]] = [[] for _ in docs]
        if not lengths.any():
            return found
        tokens: Any = np.concatenate([doc.to_array(_COLUMNS) for doc in docs if len(doc)])
        is_space, starts_sentence, offsets, sizes = tokens[:, 3:].astype(np.int64).T
        must_end = np.roll(starts_sentence == 1, -1)
        must_end[lengths.cumsum() - 1] = True
        states = self._encode(self._embed(tokens[:, :3]), lengths)
        situations = torch.as_tensor(2 * must_end + is_space, device=self._device)
        firsts, lasts, moves = self._transitions.parse(states, situations).cpu().numpy()

        owners = np.repeat(np.arange(len(docs)), lengths)[firsts]
        candidates = np.stack([firsts, lasts, moves, owners, offsets[firsts]], 1).tolist()
        taken = -1
        for (first, last, move, owner, start), end in zip(
            candidates, (offsets + sizes)[lasts].tolist(), strict=True
        ):
            if first > taken:  # or else it would have started inside the entity before it
                taken = last
                found[owner].append(Span(start, end, self._transitions.labels[move]))
        return found

    def _embed(self, tokens: NDArray[np.uint64]) -> Tensor:
        """Embed rows of ORTH, NORM and SPACY, from which all of a token's features follow."""
        keys = tokens[:, 0] * np.uint64(31) + tokens[:, 1] * np.uint64(3) + tokens[:, 2]
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        distinct: Any = tokens[firsts]
        words = [self._vocab.strings[orth] for orth in distinct[:, 0].tolist()]
        doc = Doc(self._vocab, words, distinct[:, 2].astype(bool).tolist())
        doc.from_array([NORM], distinct[:, 1].copy())
        (features,) = self._features.predict([doc])
        parts = [table.predict(features[:, table.attrs["column"]].copy()) for table in self._tables]
        parts += [vectors.predict([doc]).data for vectors in self._vectors]
        joined = torch.as_tensor(np.concatenate(parts, axis=1), device=self._device)
        mixed = torch.cat([self._mix(chunk) for chunk in joined.split(self._chunk)])
        return mixed[torch.as_tensor(kinds, device=self._device)]

    def _encode(self, embedded: Tensor, lengths: NDArray[np.int64]) -> Tensor:
        # spaCy pads between documents with a row for each layer, and runs the layers over those.
        # The first row and the last are only there to be looked at, and stay zero.
        pad, width = len(self._windows), embedded.size(1)
        rows = 1 + np.arange(len(embedded)) + np.repeat(np.cumsum(lengths > 0), lengths) * pad
        x, following = embedded.new_zeros(2, int(rows[-1]) + pad + 2, width)
        index = torch.as_tensor(rows, device=self._device)
        x[index] = embedded
        for layer in self._windows:
            windows = x.flatten().unfold(0, 3 * width, width)
            chunks = (part.split(self._chunk) for part in (windows, x[1:-1], following[1:-1]))
            for window, before, after in zip(*chunks, strict=True):
                torch.add(before, layer(window.contiguous()), out=after)
            x, following = following, x
        return x[index]


class _Maxout:
    """A maxout layer and the normalisation after it."""

    def __init__(self, maxout: Any, norm: Any, device: Device) -> None:
        self._weight = _parameter(maxout, "W", device).transpose(0, 1).flatten(0, 1)
        self._bias = _parameter(maxout, "b", device).T.flatten()
        self._gain, self._shift = _parameter(norm, "G", device), _parameter(norm, "b", device)

    def __call__(self, x: Tensor) -> Tensor:
        width, multiply = len(self._gain), linear if len(x) == _CPU_CHUNK else F.linear
        best = multiply(x, self._weight, self._bias).unflatten(1, (-1, width)).amax(1)
        return F.layer_norm(best, (width,), self._gain, self._shift, 1e-8)


class _Transitions:
    """The BILUO moves. A state's slots hold the token, and an open entity's first and last."""

    def __init__(self, recogniser: Any, narrow: Any, *, device: Device) -> None:
        lower, upper = map(recogniser.model.get_ref, ("lower", "upper"))
        # The encoder's last layer and the state's first are both linear, so they are one.
        slots = _parameter(lower, "W", device).transpose(1, 2).flatten(1, 2)
        weights, biases = (slots @ _parameter(narrow, name, device) for name in "Wb")
        empty = _parameter(lower, "pad", device).transpose(2, 3).flatten(2)[0]
        bias = _parameter(lower, "b", device).T.flatten()
        self._outside = weights[0], bias + biases[0] + empty[1:].sum(0)
        self._inside = torch.cat(weights.unbind(), 1), bias + biases.sum(0)
        self._move_weight, self._move_bias = (_parameter(upper, name, device) for name in "Wb")

        names = [recogniser.moves.get_class_name(i) for i in range(upper.get_dim("nO"))]
        self.labels, self._out = [name[2:] for name in names], names.index("O")
        labels, moves = np.array(self.labels), np.arange(len(names))
        begin, inner, last, unit = (
            np.array([name[0] == kind for name in names]) & (labels != "") for kind in "BILU"
        )
        opens, leaves_open = begin | unit, begin | inner
        follows = np.where(
            leaves_open[:, None],
            (inner | last) & (labels[:, None] == labels),
            opens | (moves == self._out),
        )
        # A situation is 2 for the last token of a sentence, plus 1 for a token of white space.
        forbidden = np.stack([np.zeros_like(opens), opens, leaves_open, opens | leaves_open])
        unseen = np.isin(moves, list(recogniser.model.attrs["unseen_classes"]))
        penalties = np.where(follows[:, None] & ~forbidden, unseen * -1e9, -np.inf)
        self._penalties = torch.as_tensor(penalties, dtype=torch.float32, device=device)
        """By previous move, situation and move."""
        self._leaves_open = torch.as_tensor(leaves_open, device=device)

    def parse(self, states: Tensor, situations: Tensor) -> Tensor:
        """The first token, last token and last move of the entity that would start at any token."""
        moves = self._best(F.linear(states, *self._outside), self._penalties[self._out][situations])
        (firsts,) = (moves != self._out).nonzero().T
        lasts, moves = firsts.clone(), moves[firsts]
        while len(growing := self._leaves_open[moves].nonzero()[:, 0]):
            tokens = lasts[growing] + 1
            slots = states[torch.stack([tokens, firsts[growing], tokens - 1], 1)].flatten(1)
            penalties = self._penalties[moves[growing], situations[tokens]]
            moves[growing] = self._best(F.linear(slots, *self._inside), penalties)
            lasts[growing] = tokens
        return torch.stack([firsts, lasts, moves])

    def _best(self, pieces: Tensor, penalties: Tensor) -> Tensor:
        hidden = pieces.unflatten(1, (-1, self._move_weight.size(1))).amax(1)
        return F.linear(hidden, self._move_weight, self._move_bias).add_(penalties).argmax(1)


def _parameter(layer: Any, name: str, device: Device) -> Tensor:
    return torch.tensor(layer.get_param(name), device=device)
