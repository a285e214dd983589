"""`libre:`: LibreTranslate's API."""

from collections.abc import Sequence

from neint.backends.base import Ask
from neint.backends.connection import Rejected
from neint.backends.service import Service
from neint.languages import Language

_OWN_CODES = {"zh-Hant": "zt", "pt-BR": "pb", "no": "nb", "fil": "tl"}
"""Its older codes, which later versions still take."""
_OVER_ITS_LIMIT = "limit"
"""In its error for too many lines or characters, whose limits each server sets."""


class LibreTranslate(Service):
    key_variable = "LIBRETRANSLATE_API_KEY"
    url_variable = "LIBRETRANSLATE_URL"
    path = "/translate"
    most_lines = 25
    most_bytes = 5000

    def home(self) -> str:
        return "http://localhost:5000"

    def request(self, asks: Sequence[Ask]) -> list[str]:
        body = {
            "q": [ask.text for ask in asks],
            "source": _code(self.pair.source),
            "target": _code(self.pair.target),
            "format": "text",
        }
        key = {"api_key": self.key} if self.key else {}
        return self.connection.post(body | key)["translatedText"]

    def is_too_large(self, rejection: Rejected) -> bool:
        return super().is_too_large(rejection) or _OVER_ITS_LIMIT in rejection.reason


def _code(language: Language) -> str:
    tags = f"{language.code}-{language.script}", f"{language.code}-{language.region}", language.code
    return next((_OWN_CODES[tag] for tag in tags if tag in _OWN_CODES), language.code)
