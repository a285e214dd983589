"""A translator that stays open, and takes many people's texts at once."""

from collections.abc import Collection, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ne_translator.engine import no_progress
from ne_translator.spelling import NameModel
from neint.files.given import Names
from neint.methods.base import Translation
from neint.names.dictionary import Dictionary
from neint.names.document import Documents
from neint.translation.translator import Translator


class Text(NamedTuple):
    lines: list[str]
    codes: Collection[str] = ()
    """Words that have to come back as they are."""


class ServedTranslator(Translator):
    """It keeps no reply on disk, and does not wait for a service that fails."""

    _is_served = True

    @property
    def dictionary(self) -> Dictionary:
        return self._opened.dictionary

    @property
    def name_model(self) -> NameModel | None:
        return self._opened.name_model

    def obey(self, dictionary: Names, encoding: str) -> None:
        """Take this one in the place of the one that was given."""
        self._opened.obey(Dictionary.read(dictionary, self.pair, encoding))

    def explain_apart(self, texts: Sequence[Text], beam: int) -> list[list[Translation]]:
        """In one batch. No text's names bear on another's."""
        documents = Documents()
        for lines, codes in texts:
            documents.add(document := self.new_document(), len(lines))
            if codes:
                document.keep(codes)
        lines = list(chain.from_iterable(text.lines for text in texts))
        translations, failure = self._some(lines, documents, beam, no_progress)
        if failure:
            raise failure
        found = iter(translations)
        return [list(islice(found, len(text.lines))) for text in texts]
