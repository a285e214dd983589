"""First weights from a model that neint trained, with which a new one translates as that did."""

from dataclasses import replace

import torch

from ne_translator.engine import Task
from neint.engines.base import Start
from neint.engines.new_tokens import blend, draw_exemplars
from neint.engines.recipe import Recipe
from neint.engines.shape import Shape
from neint.engines.torch.model import Transformer


def inherited_shape(task: Task, recipe: Recipe, start: Start) -> Shape:
    old, new = Shape.load(start.folder), Shape.for_task(task, recipe)
    changes = {
        "recipe": recipe,
        "vocabulary_size": task.vocabulary_size,
        "outputs": sorted({*new.outputs, *(id for id in old.outputs if id < start.shared_ids)}),
        "length_ratio": max(old.length_ratio, new.length_ratio),
    }
    if not start.is_same_method:  # concatenated factors would take dimensions that are in use
        changes["factors"] = replace(task.factors, combine="sum")
        changes["inherited_width"] = old.word_width if old.factors.sizes else old.inherited_width
    return old.model_copy(update=changes)


@torch.no_grad()
def inherit(model: Transformer, old: Transformer, task: Task, start: Start) -> None:
    weights, shared = model.state_dict(), start.shared_ids
    weights |= {name: one for name, one in old.state_dict().items() if name in weights}
    exemplars = draw_exemplars(task.train, shared, task.vocabulary_size - shared)
    weights["words"] = torch.cat([old.words[:shared], blend(old.words[exemplars])])
    if not start.is_same_method:
        weights |= {f"factors.{n}": torch.zeros_like(one) for n, one in enumerate(model.factors)}
        if model.source_offset is not None:
            # What the old factors gave to a word outside names.
            no_word = old.source_words(torch.zeros(old.width))
            weights["source_offset"] = old.join(no_word, [table[0] for table in old.factors])
    model.load_state_dict(weights)
