"""How each family of models is told its languages. A model's vocabulary shows its family."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from neint.backends.pretrained.checkpoints import Checkpoint
from neint.languages import Language, Pair, find_language
from neint.runtime.errors import UserError
from neint.text.control_tokens import END, M2M, MADLAD, MARIAN, MBART, NLLB

_ONLY_IN_MBART_50 = "af_ZA"
_T5_TASK = re.compile(r"translation_(\w+?)_to_(\w+)")


class Frame(NamedTuple):
    """What goes around each source, and how each translation starts."""

    before: tuple[str, ...] = ()
    task: str = ""
    """Text to put before the source."""
    after: tuple[str, ...] = (END,)
    start: tuple[str, ...] = ()


LanguageTokens = Mapping[str, Language]
"""A model's tokens for languages."""


def frame_for(checkpoint: Checkpoint, pair: Pair) -> Frame:
    frame = _family_frame(checkpoint, pair)
    if checkpoint.settings().get("add_source_eos"):  # CTranslate2 then adds it
        return frame._replace(after=tuple(token for token in frame.after if token != END))
    return frame


def _family_frame(checkpoint: Checkpoint, pair: Pair) -> Frame:
    # A token for a language is ASCII, and starts no word. Testing that first saves time.
    candidates = [token for token in checkpoint.tokens if token[:1] != "▁" and token.isascii()]
    for pattern, family in _FAMILIES:
        matches = filter(None, map(pattern.fullmatch, candidates))
        tokens = {match[0]: language for match in matches if (language := find_language(match[1]))}
        if len(tokens) > 1:
            return family(checkpoint, pair, tokens)
    if "<extra_id_0>" in candidates:
        return Frame(task=_t5_task(checkpoint, pair))
    _check_own_languages(checkpoint, pair)
    return Frame()


def _nllb_or_m2m(checkpoint: Checkpoint, pair: Pair, tokens: LanguageTokens) -> Frame:
    source, target = (_token(language, tokens, checkpoint) for language in pair)
    return Frame(before=(source,), start=(target,))


def _mbart(checkpoint: Checkpoint, pair: Pair, tokens: LanguageTokens) -> Frame:
    source, target = (_token(language, tokens, checkpoint) for language in pair)
    if _ONLY_IN_MBART_50 not in tokens:
        return Frame(after=(END, source), start=(target,))
    has_start = checkpoint.settings().get("decoder_start_token")
    return Frame(before=(source,), start=(target,) if has_start else (END, target))


def _marian(checkpoint: Checkpoint, pair: Pair, tokens: LanguageTokens) -> Frame:
    return Frame(before=(_token(pair.target, tokens, checkpoint),))


def _madlad(checkpoint: Checkpoint, pair: Pair, tokens: LanguageTokens) -> Frame:
    return Frame(task=_token(pair.target, tokens, checkpoint))


_FAMILIES: list[tuple[re.Pattern[str], Callable[[Checkpoint, Pair, LanguageTokens], Frame]]] = [
    (NLLB, _nllb_or_m2m),
    (M2M, _nllb_or_m2m),
    (MBART, _mbart),
    (MARIAN, _marian),
    (MADLAD, _madlad),
]


def _token(wanted: Language, tokens: LanguageTokens, checkpoint: Checkpoint) -> str:
    """The token of the same language and script, and of the same region if there is one."""
    fitting = [token for token, language in tokens.items() if wanted.is_written_as(language)]
    if not fitting:
        raise UserError(f"{checkpoint.name} has no code for {wanted.full_name}.")
    return max(fitting, key=lambda token: _closeness(tokens[token], wanted))


def _closeness(offered: Language, wanted: Language) -> tuple[bool, bool, bool]:
    return offered.code == wanted.code, offered.region == wanted.region, not offered.region


def _t5_task(checkpoint: Checkpoint, pair: Pair) -> str:
    """Asked for a pair that it never learned, T5 translates into German and says nothing."""
    tasks = checkpoint.original_settings.get("task_specific_params") or {}
    prefixes = {
        (match[1], match[2]): task.get("prefix", "")
        for name, task in tasks.items()
        if (match := _T5_TASK.fullmatch(name))
    }
    if not prefixes:
        return f"translate {pair.source.name} to {pair.target.name}:"
    if pair.codes not in prefixes:
        source, target = pair.codes
        raise UserError(
            f"{checkpoint.name} translates {', '.join(map('-'.join, prefixes))}. If it was trained "
            f"on {pair} too, add translation_{source}_to_{target} with its prefix to "
            "task_specific_params in its config.json."
        )
    return prefixes[pair.codes].strip()


def own_pair(checkpoint: Checkpoint) -> Pair | None:
    """That of a Marian model for one pair."""
    source, target = _own_languages(checkpoint)
    return Pair(source, target) if source and target else None


def _own_languages(checkpoint: Checkpoint) -> list[Language | None]:
    settings = checkpoint.settings("tokenizer_config.json")
    return [find_language(str(settings.get(key) or "")) for key in ("source_lang", "target_lang")]


def _check_own_languages(checkpoint: Checkpoint, pair: Pair) -> None:
    for own, given, way in zip(_own_languages(checkpoint), pair, ("from", "into"), strict=True):
        if own and own.code not in (given.code, *given.kin):
            raise UserError(f"{checkpoint.name} translates {way} {own.name}, not {given.name}.")
