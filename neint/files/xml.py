"""The entries of a large XML file, one at a time. XML names its own encoding."""

import codecs
import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from neint.files.limits import MAX_LINE, Limit, line_too_long
from neint.files.lines import StrPath, read_bytes
from neint.runtime.errors import UserError

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_BYTES_AN_ENTRY = 100 * MAX_LINE
"""Room for an entry in many languages. One that never ends is not read to its end."""
_CONTROL = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f]"
    r"|&#x0*(?:[1-8BCEF]|1[\dA-F]);"
    r"|&#0*(?:[1-8]|1[124-9]|2\d|3[01]);",
    re.IGNORECASE,
)
"""XML forbids these characters, but tools copy them out of Word's files, where they break lines."""
_LONGEST_REFERENCE = len("&#x0000000B;")


def name_of_tag(element: Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2]


def language_code(element: Element) -> str:
    return element.get(_LANGUAGE) or element.get("lang") or ""


def entries(path: StrPath, tags: Collection[str], limit: Limit) -> Iterator[Element]:
    """The elements with one of these names, which all stand in a `body`."""
    parser: Any = XMLPullParser(("start", "end"))
    body, count, unfinished = Element("body"), 0, 0
    try:
        for chunk in _cleaned_chunks(read_bytes(path, limit)):
            if (unfinished := unfinished + len(chunk)) > _BYTES_AN_ENTRY:
                raise line_too_long(f"{path}, unit {count + 1}")
            parser.feed(chunk)
            for event, element in parser.read_events():
                if event == "start" and name_of_tag(element) == "body":
                    body = element
                elif event == "end" and name_of_tag(element) in tags:
                    count, unfinished = count + 1, 0
                    limit.check(path, lines=count)
                    yield element
            body.clear()  # the parser would keep every entry
        parser.close()
    except (ParseError, LookupError, ValueError) as error:
        kind = "TMX" if ".tmx" in Path(path).name.lower() else "XML"
        raise UserError(f"Cannot read {path} as {kind}: {error}.") from error


def without_controls(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _cleaned_chunks(chunks: Iterator[bytes]) -> Iterator[str | bytes]:
    """The chunks without control characters.

    Every encoding but UTF-16 writes those as ASCII does, so its bytes pass through Latin-1
    unchanged, for the parser to decode. A chunk's end is held back, as it may cut a reference.
    """
    first = next(chunks, b"")
    is_wide = first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    held = ""
    texts = codecs.iterdecode(chain([first], chunks), "utf-16" if is_wide else "latin-1")
    for text in chain(texts, [""]):
        whole = without_controls(held + text)
        cut = max(0, len(whole) - _LONGEST_REFERENCE) if text else len(whole)
        ready, held = whole[:cut], whole[cut:]
        yield ready if is_wide else ready.encode("latin-1")
