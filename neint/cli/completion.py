"""What Tab offers. Each list imports its home only when it is asked for."""

from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem

Choices = Callable[[], Iterable[str]]
Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def one_of(choices: Choices) -> Completer:
    return lambda _context, _parameter, typed: [one for one in choices() if one.startswith(typed)]


def several_of(choices: Choices) -> Completer:
    """Completes the last item of a list with commas."""

    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        *chosen, last = typed.split(",")
        fitting = (one for one in choices() if one.startswith(last) and one not in chosen)
        return [",".join([*chosen, one]) for one in fitting]

    return complete


def configs(
    _context: click.Context, _parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    """The presets while one fits, and otherwise files."""
    from neint.experiment.config_files import presets

    fitting = [CompletionItem(name) for name in presets() if name.startswith(typed)]
    return fitting or [CompletionItem(typed, type="file")]


def methods() -> Iterable[str]:
    from importlib.metadata import entry_points

    from neint.methods import METHODS

    return [*METHODS, *entry_points(group="neint.methods").names]


def engines() -> Iterable[str]:
    from neint.engines import ENGINES

    return ENGINES


def steps() -> Iterable[str]:
    from neint.experiment.graph import STAGES

    return STAGES


def taggers() -> Iterable[str]:
    return "sm", "md", "lg", "xx_ent_wiki_sm", "jieba", "nltk", "stanza"


def keys() -> Iterable[str]:
    from neint.engines.recipe import Recipe
    from neint.experiment.config import Config

    return [*Config.model_fields, *(f"training.{key}" for key in Recipe.model_fields)]
