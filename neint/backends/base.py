"""What a backend is: it turns lines into lines, and declares what else it can do."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from neint.languages import Pair
from neint.runtime.errors import RunError, UserError
from neint.runtime.hardware import DeviceChoice

_LONGEST_TEXT = 3000
"""In characters. A paragraph goes whole, and no service refuses it for its length."""


class Options(NamedTuple):
    """What the user said about a translator, besides its name."""

    pair: Pair | None = None
    url: str | None = None
    device: DeviceChoice = "auto"
    threads: int | None = None
    """By default, all the cores."""
    is_patient: bool = True
    """Whether a service that is busy or failing is tried again."""


class Ask(NamedTuple):
    """One line to translate."""

    text: str
    glossary: tuple[tuple[str, str], ...] = ()
    """Names with their translations, for a backend that `takes_glossary`."""


class Answer(NamedTuple):
    number: int
    """The place of the ask in its list."""
    outputs: list[str]
    """The best first. There are none if the reply was empty, cut short or no translation."""


class Backend:
    """A subclass writes `translate`. One with n-best lists or a glossary writes `answer`."""

    takes_glossary: ClassVar[bool] = False
    takes_url: ClassVar[bool] = False
    is_harmless: ClassVar[bool] = False
    """It runs no code and sends no text, so a model folder may name it without the user's word."""
    is_paid: ClassVar[bool] = False
    """Its replies are kept on disk until their text is finished, so a failure wastes none."""
    fails_by_line: ClassVar[bool] = False
    """An unusable reply is then about its line, and no sign that the translator is broken."""
    wants_sentences: ClassVar[bool] = False
    """It may leave out some of a paragraph."""
    beam: ClassVar[int] = 1
    """The default. Above 1, the user may set another."""
    lines_at_once: ClassVar[int] = 10_000

    def __init__(self, argument: str, options: Options) -> None:
        """`argument` is what follows the colon. Leave slow loading until the first line comes."""
        if options.pair is None:
            raise UserError("Say which languages to translate between, as in --pair en-de.")
        if options.url and not self.takes_url:
            raise UserError("This translator has no address. --url is for openai:, deepl:, libre:.")
        self.argument, self.pair, self.url = argument, options.pair, options.url
        self.identity: str | None = f"{type(self).__qualname__} {argument} {options.url}"
        """All that decides its output, besides the pair. With None, nothing is remembered."""

    def translate(self, lines: list[str]) -> Sequence[str]:
        """One translation for each line. No line is blank, or has a line break."""
        raise NotImplementedError

    def answer(self, asks: Sequence[Ask], beam: int) -> Iterator[Answer]:
        """Give each answer as soon as it is there, in any order."""
        outputs = self.translate([ask.text for ask in asks])
        outputs = [outputs] if isinstance(outputs, str) else list(outputs or ())
        if len(outputs) != len(asks):
            raise RunError(f"The translator gave {len(outputs):,} lines for {len(asks):,}.")
        for number, output in enumerate(outputs):
            if not isinstance(output, str):
                raise RunError(f"The translator gave a {type(output).__name__}, and not a string.")
            yield Answer(number, [output])

    def fits(self, text: str) -> bool:
        """Whether the text is short enough to go whole."""
        return len(text) <= _LONGEST_TEXT

    def can_write(self, text: str) -> bool:
        """A model's vocabulary may lack some letters."""
        return True
