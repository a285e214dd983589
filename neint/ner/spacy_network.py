"""Runs the weights of spaCy's entity recogniser in torch, to the same result but faster.

Each distinct token of a batch is embedded once, the window layers run over the batch end to end,
and the transition system takes a step for all sentences at once.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.attrs import IS_SPACE, NORM, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor
from torch.nn import functional as F

TokenSpan = tuple[int, int, str]
"""The first token, the token after the last, and the label."""
_CHUNK = 1024
"""Tokens whose activations fit a processor's cache."""


class Network:
    @staticmethod
    def can_run(nlp: Language) -> bool:
        """Whether the pipeline has the architecture of spaCy's `sm`, `md` and `lg` pipelines."""
        if nlp.pipe_names != ["ner"]:
            return False
        model = nlp.config["components"]["ner"]["model"]
        embed, encode = (model["tok2vec"].get(part, {}) for part in ("embed", "encode"))
        return (
            model["@architectures"] == "spacy.TransitionBasedParser.v2"
            and (model["use_upper"], model["extra_state_tokens"]) == (True, False)
            and model["maxout_pieces"] > 1
            and embed.get("@architectures") == "spacy.MultiHashEmbed.v2"
            and encode.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
            and encode["window_size"] == 1
        )

    def __init__(self, nlp: Language) -> None:
        recogniser: Any = nlp.get_pipe("ner")
        tok2vec, lower, upper = map(recogniser.model.get_ref, ("tok2vec", "lower", "upper"))
        nodes = list(tok2vec.walk(order="dfs_pre"))

        def named(name: str) -> list[Any]:
            return [node for node in nodes if node.name == name]

        self._vocab = nlp.vocab
        self._features, self._tables = named("extract_features")[0], named("hashembed")
        self._vectors = named("static_vectors")
        self._mix, *self._windows = map(_Maxout, named("maxout"), named("layernorm"))
        # The encoder's last layer and the state's first are both linear, so they are one.
        (narrow,) = named("linear")
        slots = _parameter(lower, "W").transpose(1, 2).flatten(0, 2)
        self._slot_weight = slots @ _parameter(narrow, "W")
        self._slot_bias = slots @ _parameter(narrow, "b")
        self._empty_slots = _parameter(lower, "pad").transpose(2, 3).flatten(2)[0]
        self._state_bias = _parameter(lower, "b").T
        self._move_weight, self._move_bias = _parameter(upper, "W"), _parameter(upper, "b")
        self._move_bias[sorted(recogniser.model.attrs["unseen_classes"])] = -1e9
        self._moves = _Moves(
            [recogniser.moves.get_class_name(i) for i in range(upper.get_dim("nO"))]
        )

    @torch.inference_mode()
    def recognise(self, docs: list[Doc]) -> list[list[TokenSpan]]:
        lengths = np.array([len(doc) for doc in docs])
        found: list[list[TokenSpan]] = [[] for _ in docs]
        if not lengths.any():
            return found
        attributes = [ORTH, NORM, SPACY, IS_SPACE, SENT_START]
        tokens: NDArray[Any] = np.concatenate(
            [doc.to_array(attributes) for doc in docs if len(doc)]
        )
        doc_of = np.repeat(np.arange(len(docs)), lengths)
        starts = lengths.cumsum() - lengths
        slots = self._encode(self._embed(tokens[:, :3]), lengths)
        must_end = np.roll(tokens[:, 4] == 1, -1)
        must_end[starts + lengths - 1] = True
        moves = self._parse(slots, starts, lengths, 2 * must_end + (tokens[:, 3] == 1))

        firsts, lasts = (
            np.flatnonzero(kind[moves]) for kind in (self._moves.opens, self._moves.closes)
        )
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            start = int(starts[doc_of[first]])
            span = first - start, last + 1 - start, self._moves.labels[moves[last]]
            found[doc_of[first]].append(span)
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
        return self._mix(torch.from_numpy(np.concatenate(parts, axis=1)))[kinds]

    def _encode(self, embedded: Tensor, lengths: NDArray[np.int64]) -> Tensor:
        """For each token, what it adds to a state in each of the state's three slots."""
        # spaCy pads between documents with a row for each layer, and runs the layers over those.
        pad = len(self._windows)
        gaps = np.repeat(np.cumsum(lengths > 0), lengths) * pad
        rows = torch.from_numpy(np.arange(len(embedded)) + gaps)
        x = embedded.new_zeros(int(rows[-1]) + 1 + pad, embedded.size(1))
        x[rows] = embedded
        for layer in self._windows:
            windows = F.pad(x, (0, 0, 1, 1)).flatten().unfold(0, 3 * x.size(1), x.size(1))
            for states, window in zip(x.split(_CHUNK), windows.split(_CHUNK), strict=True):
                states += layer(window.contiguous())
        return F.linear(x[rows], self._slot_weight, self._slot_bias).unflatten(1, (3, -1))

    def _parse(
        self,
        slots: Tensor,
        starts: NDArray[np.int64],
        lengths: NDArray[np.int64],
        situations: NDArray[np.int64],
    ) -> NDArray[np.int64]:
        """Choose each token's move. A state is the token, and an open entity's first and last."""
        order = np.argsort(-lengths)
        starts, lengths = starts[order], lengths[order]
        own, as_first, as_last = slots.numpy().transpose(1, 0, 2)
        outside = self._empty_slots[1:].sum(0).numpy()
        moves = np.zeros(len(slots), np.int64)
        previous = np.full(len(starts), self._moves.outside)
        first = np.zeros_like(previous)
        for step in range(lengths[0]):
            tokens = starts[lengths > step] + step
            previous, first = previous[: len(tokens)], first[: len(tokens)]
            inside = self._moves.leaves_open[previous]
            state = own[tokens] + outside
            state[inside] += as_first[first[inside]] + as_last[tokens[inside] - 1] - outside
            hidden = (
                torch.from_numpy(state).unflatten(1, self._state_bias.shape) + self._state_bias
            ).amax(1)
            scores = F.linear(hidden, self._move_weight, self._move_bias).numpy()
            allowed = self._moves.allowed[previous, situations[tokens]]
            moves[tokens] = previous = np.where(allowed, scores, -np.inf).argmax(1)
            first = np.where(inside, first, tokens)
        return moves


class _Maxout:
    """A maxout layer and the normalisation after it."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        self._weight = _parameter(maxout, "W").transpose(0, 1).flatten(0, 1)
        self._bias = _parameter(maxout, "b").T.flatten()
        self._gain, self._shift = _parameter(norm, "G"), _parameter(norm, "b")

    def __call__(self, x: Tensor) -> Tensor:
        width = len(self._gain)
        best = F.linear(x, self._weight, self._bias).unflatten(1, (-1, width)).amax(1)
        return F.layer_norm(best, (width,), self._gain, self._shift, 1e-8)


class _Moves:
    """The BILUO moves, and which may follow which."""

    def __init__(self, names: list[str]) -> None:
        self.labels = [name[2:] for name in names]
        self.outside = names.index("O")
        labels = np.array(self.labels)
        begin, inner, last, unit = (
            np.array([name[0] == kind for name in names]) & (labels != "") for kind in "BILU"
        )
        self.opens, self.closes, self.leaves_open = begin | unit, last | unit, begin | inner
        out = np.arange(len(names)) == self.outside
        follows = np.where(
            self.leaves_open[:, None],
            (inner | last) & (labels[:, None] == labels),
            self.opens | out,
        )
        # A situation is 2 for the last token of a sentence, plus 1 for a token of white space.
        forbidden = np.stack(
            [np.zeros_like(out), self.opens, self.leaves_open, self.opens | self.leaves_open]
        )
        self.allowed = follows[:, None] & ~forbidden
        """By previous move, situation and move."""


def _parameter(layer: Any, name: str) -> Tensor:
    return torch.tensor(layer.get_param(name))
