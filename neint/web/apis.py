"""LibreTranslate's API, DeepL's and neint's own. Each turns a request's fields into JSON."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from neint.web.desk import Desk
from neint.web.requests import Fields, bad

_NO_LIMIT = 10**12
"""As DeepL gives it for an account with none."""
_NOT_OFFERED = ("glossary_id", "glossary_ids", "ignore_tags")
"""A translation that ignored these would be wrong."""


class Endpoint(NamedTuple):
    answer: Callable[[Desk, Fields], Awaitable[Any]]
    methods: tuple[str, ...] = ("GET", "POST")
    is_open: bool = False
    """It spends nothing and tells nothing, so anyone may ask."""


def _is_html(fields: Fields, name: str, plain: str | None) -> bool:
    if (format := fields.text(name) or plain) not in (plain, "html"):
        raise bad(f"{name} may be html, or left out.")
    return format == "html"


async def libre_translate(desk: Desk, fields: Fields) -> Any:
    texts, source = fields.texts("q"), fields.text("source")
    desk.check_languages(source, fields.text("target"))
    translated = await desk.translate(texts, is_html=_is_html(fields, "format", "text"))
    reply: dict[str, list[Any]] = {"translatedText": translated}
    if source == "auto":
        detected = {"confidence": 100, "language": str(desk.pair.source)}
        reply["detectedLanguage"] = [detected] * len(texts)
    return reply if fields.is_list("q") else {key: values[0] for key, values in reply.items()}


async def libre_languages(desk: Desk, fields: Fields) -> Any:
    source, target = desk.pair
    return [
        {"code": str(source), "name": source.name, "targets": [str(target)]},
        {"code": str(target), "name": target.name, "targets": []},
    ]


async def deepl_translate(desk: Desk, fields: Fields) -> Any:
    texts = fields.texts("text")
    desk.check_languages(fields.text("source_lang"), fields.text("target_lang"))
    for name in _NOT_OFFERED:
        if fields.has(name):
            raise bad(f"This server takes no {name}. Its own dictionary is always obeyed.")
    translated = await desk.translate(texts, is_html=_is_html(fields, "tag_handling", None))
    source = desk.pair.source.code.upper()
    return {
        "translations": [
            {"detected_source_language": source, "text": text, "billed_characters": len(given)}
            for given, text in zip(texts, translated, strict=True)
        ]
    }


async def deepl_languages(desk: Desk, fields: Fields) -> Any:
    if fields.text("type") != "target":
        return [{"language": desk.pair.source.code.upper(), "name": desk.pair.source.name}]
    target = desk.pair.target
    return [{"language": target.tag.upper(), "name": target.name, "supports_formality": False}]


async def deepl_languages_3(desk: Desk, fields: Fields) -> Any:
    """What the `deepl` package asks for since its version 2."""
    return [
        {
            "lang": language.tag,
            "name": language.name,
            "usable_as_source": is_source,
            "usable_as_target": not is_source,
            "features": {},
        }
        for language, is_source in zip(desk.pair, (True, False), strict=True)
    ]


async def deepl_usage(desk: Desk, fields: Fields) -> Any:
    return {"character_count": desk.characters, "character_limit": _NO_LIMIT}


def _lines(fields: Fields, name: str) -> list[str]:
    """A list has a line an item, and a string is split."""
    texts = fields.texts(name)
    return texts if fields.is_list(name) else texts[0].split("\n")


async def check(desk: Desk, fields: Fields) -> Any:
    sources, targets = _lines(fields, "source"), _lines(fields, "translation")
    if len(sources) != len(targets):
        raise bad(f"source has {len(sources):,} lines, and translation {len(targets):,}.")
    return {"findings": await desk.check(sources, targets)}


async def explain(desk: Desk, fields: Fields) -> Any:
    return {"pieces": await desk.explain("\n".join(fields.texts("q")))}


async def health(desk: Desk, fields: Fields) -> Any:
    return {"status": "ok", "pair": desk.pair.tag}


_POST = ("POST",)
ENDPOINTS = {
    "/translate": Endpoint(libre_translate, _POST),
    "/languages": Endpoint(libre_languages, is_open=True),
    "/v2/translate": Endpoint(deepl_translate),
    "/v2/languages": Endpoint(deepl_languages),
    "/v3/languages": Endpoint(deepl_languages_3),
    "/v2/usage": Endpoint(deepl_usage),
    "/check": Endpoint(check, _POST),
    "/explain": Endpoint(explain, _POST),
    "/health": Endpoint(health, is_open=True),
}
