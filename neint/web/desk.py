"""What the server does with a text, in whatever API it was asked for."""

import asyncio
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from http import HTTPStatus
from threading import Lock
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from neint.checking.checker import Checker
from neint.files.documents.pages import Html
from neint.files.lines import WholeText
from neint.languages import Language, find_language
from neint.methods.base import Translation
from neint.names.dictionary import Dictionary
from neint.names.matching import Matcher
from neint.names.tagging import TaggerOf
from neint.names.tokens import Strictness
from neint.ner.choices import choose_taggers
from neint.translation.documents import translate_document
from neint.translation.served import ServedTranslator, Text
from neint.web.batching import Batcher
from neint.web.requests import bad

MOST_REQUESTS = 256
MOST_CHARACTERS = 2_000_000
"""In all the requests that are waiting or under way."""
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
"""Without the spaces around it, which stay as they are."""
_LIBRE_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}
"""LibreTranslate's own."""


class Desk:
    def __init__(self, translator: ServedTranslator, batcher: Batcher, ner: str | None) -> None:
        self.pair, self._translator, self._batcher = translator.pair, translator, batcher
        self._ner, self._checking = ner, Lock()
        self.characters = 0
        """All that were translated."""
        self._requests = self._waiting_characters = 0

    def check_languages(self, source: str | None, target: str | None) -> None:
        """A source may be left to the server."""
        is_left = source is None or source.lower() == "auto"
        fits_source = is_left or _stands_for(source, self.pair.source)
        if not (fits_source and _stands_for(target, self.pair.target)):
            raise bad(f"This server translates {self.pair} only.")

    @contextmanager
    def _place_in_queue(self, texts: Sequence[str]) -> Iterator[None]:
        size = sum(map(len, texts))
        if self._requests >= MOST_REQUESTS or self._waiting_characters + size > MOST_CHARACTERS:
            full = "The queue is full. Try again in a moment."
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, full, {"Retry-After": "1"})
        self._requests += 1
        self._waiting_characters += size
        try:
            yield
        finally:
            self._requests -= 1
            self._waiting_characters -= size

    async def translate(self, texts: Sequence[str], *, is_html: bool) -> list[str]:
        with self._place_in_queue(texts):
            if is_html:
                pages = (run_in_threadpool(self._page, text) for text in texts)
                translated = await asyncio.gather(*pages)
            else:
                lines = [line for text in texts for line in _LINE.findall(text)]
                found = iter(await self._lines(lines))
                translated = [_LINE.sub(lambda _: next(found).text, text) for text in texts]
        self.characters += sum(map(len, texts))
        return list(translated)

    async def explain(self, text: str) -> list[dict[str, str]]:
        """The translation in pieces. Those that are names say where they came from."""
        with self._place_in_queue([text]):
            translations = await self._lines(_LINE.findall(text))
        self.characters += len(text)
        gaps = iter(_LINE.split(text))
        pieces = [{"text": next(gaps)}]
        for translation, gap in zip(translations, gaps, strict=True):
            pieces += [*self._pieces(translation), {"text": gap}]
        return [piece for piece in pieces if piece["text"]]

    async def check(self, sources: list[str], targets: list[str]) -> list[dict[str, Any]]:
        with self._place_in_queue([*sources, *targets]):
            await self._lines([])  # so that a dictionary that has changed is read
            return await run_in_threadpool(self._findings, sources, targets)

    async def _lines(self, lines: list[str]) -> list[Translation]:
        return await asyncio.wrap_future(self._batcher.submit(Text(lines)))

    def _page(self, html: str) -> str:
        def translate(lines: list[str], codes: Collection[str]) -> list[Translation]:
            return self._batcher.submit(Text(lines, codes)).result()

        page = Html(WholeText("The text", html, "utf-8", ""), self.pair)
        return translate_document(page, self.pair, translate).content.decode()

    def _pieces(self, translation: Translation) -> Iterator[dict[str, str]]:
        names = {name.filling: name for name in translation.tags}
        text, position = translation.text, 0
        for match in Matcher.of(names, self.pair.target, Strictness.FORMS).find(text):
            name = names[next(iter(match.values))]
            yield {"text": text[position : match.start]}
            yield {"text": text[match.start : match.end], "name": name.name, "origin": name.origin}
            position = match.end
        yield {"text": text[position:]}

    @cached_property
    def _taggers(self) -> list[TaggerOf]:
        return [TaggerOf(name, one) for one, name in choose_taggers(self._ner, self.pair).items()]

    def _findings(self, *sides: list[str]) -> list[dict[str, Any]]:
        with self._checking:
            checker = Checker(
                self.pair, self._translator.dictionary, Dictionary(), self._translator.name_model
            )
            checker.add(
                *(list(one.tag(lines)) for one, lines in zip(self._taggers, sides, strict=True))
            )
            return [finding.as_dict() for finding in checker.findings()]


def _stands_for(code: str | None, language: Language) -> bool:
    code = (code or "").lower()
    asked = find_language(_LIBRE_CODES.get(code, code))
    return asked is not None and language.is_written_as(asked)
