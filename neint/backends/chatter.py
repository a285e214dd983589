"""Takes the translation out of what a chat model says around it.

Each rule holds only where the source has no such thing, since then it is the user's text.
"""

import regex
from babel import Locale

from neint.text.splitting import count_sentences

_THOUGHTS = regex.compile(r"(?s)^.*</think>")
_FENCE = regex.compile(r"(?m)^```\w*$|```")
_ABOUT_TRANSLATING = r"translat|übersetz|tradu[cizç]|vertal|перев[ое]д|翻[译譯訳]|译文|번역"
_LEAD_IN = regex.compile(rf"(?i)^[^:：]{{0,80}}(?:{_ABOUT_TRANSLATING})[^:：]{{0,60}}[:：][\s*]*")
_LABEL = regex.compile(r"^[\s*]*[^\s:：]+[:：][\s*]*")
"""As in `German:`."""
_COLON = regex.compile(r"[:：]")
_COMMENT = regex.compile(
    r"(?i)^[\s*_(\[]*(?:note\b|n\.b\.|explanation|hinweis|let me know|i hope|hope th|feel free)"
)
_COMMENT_IN_BRACKETS = regex.compile(rf"(?i)\s*\((?:note\b|[^()]*(?:{_ABOUT_TRANSLATING})).*\)$")
_GREETING = regex.compile(r"(?i)^(?:sure|certainly|of course|okay)\b.{0,40}[.!]$")
_QUOTED = regex.compile(r"""^(?:["“„«「]([^"“”„«»「」]+)["”“»」]|\*\*([^*]+)\*\*)$""")
_OPENING_MARK = regex.compile(r"""^[\p{Quotation_Mark}*《—–-]""")
_REFUSAL = regex.compile(
    r"(?i)\bas an ai\b|\bI(?: can['’]?t| cannot| am unable to|['’]m unable to| won['’]t) "
    r"(?:help|assist|translate|comply|provide|fulfil+) (?:you )?(?:with )?th(?:at|is)\b"
)
_MOST_TIMES_AS_LONG, _SPARE_BYTES = 4, 60
"""In UTF-8, where Hindi or Thai takes three times the bytes of its English."""


def translation_in(reply: str, source: str, tag: str, *, into_english: bool = False) -> str:
    """Empty if the reply has none. `tag` stood around the source.

    Models refuse in English, so into English a refusal cannot be told from a translation.
    """
    if "</think>" not in source:
        reply = _THOUGHTS.sub("", reply)
    if tagged := regex.search(rf"(?s)<{tag}>(.*?)</{tag}>", reply):
        reply = tagged[1]
    reply = regex.sub(rf"</?{tag}>", "", reply)
    if "```" not in source:
        reply = _FENCE.sub("", reply)
    lines = _without_talk([line.strip() for line in reply.splitlines() if line.strip()], source)
    text = _bare(" ".join(lines), source)
    is_refusal = not into_english and _REFUSAL.search(text) and not _REFUSAL.search(source)
    is_too_long = len(text.encode()) > _MOST_TIMES_AS_LONG * len(source.encode()) + _SPARE_BYTES
    return "" if is_refusal or is_too_long else text


def _without_talk(lines: list[str], source: str) -> list[str]:
    """The source was one line. Its translation may have one for each sentence or colon."""
    most = count_sentences(source) + len(_COLON.findall(source))
    while len(lines) > 1:
        announces = lines[0].rstrip("*").endswith((":", "："))
        is_surplus = len(lines) > most and (announces or _GREETING.match(lines[0]))
        if not (is_surplus or (announces and _LEAD_IN.match(lines[0]))):
            break
        del lines[0]
    comments = (at for at, line in enumerate(lines) if at and _COMMENT.match(line))
    return lines[: min(most, next(comments, most))]


def _bare(text: str, source: str) -> str:
    if len(_COLON.findall(text)) > len(_COLON.findall(source)):
        text = _LEAD_IN.sub("", text)
    if not _COLON.search(source) and (label := _LABEL.match(text)) and _is_label(label[0]):
        text = text[label.end() :]
    if not regex.search(r"[(（]", source):
        text = _COMMENT_IN_BRACKETS.sub("", text)
    if (quoted := _QUOTED.match(text)) and not _OPENING_MARK.match(source):
        text = quoted[1] or quoted[2]
    return text.strip()


def _is_label(start: str) -> bool:
    word = start.strip(" *:：")
    return word in ("Answer", "Output") or word in Locale("en").languages.values()
