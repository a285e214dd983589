"""`deepl:`: DeepL's API, version 2."""

from collections.abc import Mapping, Sequence

from neint.backends.base import Ask
from neint.backends.service import Service
from neint.languages import Language

_FREE_KEY = ":fx"
_OWN_CODES = {"no": "NB", "fil": "TL"}
_VARIANTS = {
    "en": ("EN-US", "EN-GB"),
    "pt": ("PT-BR", "PT-PT"),
    "es": ("ES", "ES-419"),
    "zh": ("ZH-HANS", "ZH-HANT"),
}
"""Of a target language. The first is the default."""


class DeepL(Service):
    key_variable = "DEEPL_AUTH_KEY"
    url_variable = "DEEPL_SERVER_URL"
    path = "/v2/translate"
    most_lines = 50
    most_bytes = 60_000
    """A request may have 128 KiB, and JSON can double a text."""

    def home(self) -> str:
        is_free = self.key.endswith(_FREE_KEY)
        return "https://api-free.deepl.com" if is_free else "https://api.deepl.com"

    def headers(self) -> Mapping[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.key}"}

    def request(self, asks: Sequence[Ask]) -> list[str]:
        body = {
            "text": [ask.text for ask in asks],
            "source_lang": _code(self.pair.source),
            "target_lang": _target_code(self.pair.target),
        }
        return [one["text"] for one in self.connection.post(body)["translations"]]


def _code(language: Language) -> str:
    return _OWN_CODES.get(language.code, language.code.upper())


def _target_code(language: Language) -> str:
    variants = _VARIANTS.get(language.code, (_code(language),))
    wanted = {f"{language.code}-{subtag}".upper() for subtag in (language.region, language.script)}
    return next((variant for variant in variants if variant in wanted), variants[0])
