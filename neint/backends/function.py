"""A Python function from a list of lines to a list of lines."""

from collections.abc import Callable, Sequence

from neint.backends.base import Backend, Options

LinesToLines = Callable[[list[str]], Sequence[str]]


class Function(Backend):
    def __init__(self, function: LinesToLines, options: Options) -> None:
        super().__init__("", options)
        self._function = function
        self.identity = None  # the same code may stand for another model tomorrow

    def translate(self, lines: list[str]) -> Sequence[str]:
        return self._function(lines)
