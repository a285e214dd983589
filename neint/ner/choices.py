"""What taggers are called. A full name says all that it takes to load one.

jieba   en_core_web_md   spacy:FOLDER   hf:MODEL   nltk   stanza:en   places
file:A.jsonl+B.conll     union:A+B      intersection:A+B
"""

import re
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

from neint.languages import Language, parse_language
from neint.ner.pipelines import is_at_hand
from neint.runtime.errors import UserError, unknown

PIPELINE = re.compile(r"([a-z]{2,3})_(?:core|ent)_(?:web|news|wiki)_(?:sm|md|lg)")
_STANZA = re.compile(r"stanza:[a-z]{2,3}")
_ON_HUB = re.compile(r"hf:((?:\w+(?:[.-]\w+)*/)?\w+(?:[.-]\w+)*)", re.ASCII)
MULTILINGUAL = "xx_ent_wiki_sm"
PLACES = "places"
COMBINATIONS = ("union", "intersection")
_SIZES = {"spacy": "md", "sm": "sm", "md": "md", "lg": "lg"}
_LANGUAGES = {"jieba": "zh", "nltk": "en"}
_EXAMPLES = [
    *_LANGUAGES,
    *_SIZES,
    PLACES,
    "stanza",
    "spacy:FOLDER",
    "hf:MODEL",
    "file:FILE",
    "union:A+B",
]


def split_choices(choice: str | None) -> list[tuple[Language | None, str]]:
    """The names in what `--ner` says, each with the language that it is limited to by `LANG=`."""
    found = (
        re.fullmatch(r"(?:([\w-]+)=)?(.+)", name.strip()) for name in (choice or "").split(",")
    )
    return [(parse_language(match[1]) if match[1] else None, match[2]) for match in found if match]


def choose_taggers(
    choice: str | None, languages: Iterable[Language], *, fill: bool = True
) -> dict[Language, str]:
    """Each language's tagger by its full name. With `fill`, the others get their default."""
    languages = list(languages)
    chosen: dict[Language, str] = {}
    for only, name in split_choices(choice):
        meant = [one for one in languages if only is None or only.code == one.code]
        names = {language: full_name(name, language) for language in meant}
        fitting = {language: full for language, full in names.items() if serves(full, language)}
        if not fitting:
            raise UserError(f"The tagger {name} is not for {' or '.join(map(str, languages))}.")
        chosen |= fitting
    wanted = [language for language in languages if fill or language in chosen]
    return {language: chosen.get(language) or default_tagger(language) for language in wanted}


def default_tagger(language: Language) -> str:
    """The best one that is sure to be had."""
    own = f"{language.pipeline}_md"
    if language.pipeline and is_at_hand(own):
        return own
    return MULTILINGUAL if language.has_capitals else PLACES


def caveat(tagger: str, language: Language) -> str | None:
    """What a user should know about a tagger that is not made for the language."""
    if tagger == PLACES:
        return (
            f"{language.name} has no trained tagger here. neint marks well-known places, and in a "
            "translation the words that sound like the source's names. For more, give --ner."
        )
    if tagger == MULTILINGUAL and language.pipeline:
        return f"Tagging {language.name} with {tagger}. --ner md fetches its own, better tagger."
    return None


def full_name(name: str, language: Language) -> str:
    kind, _, rest = name.partition(":")
    kind = kind.lower()
    if kind in COMBINATIONS:
        if len(parts := rest.split("+")) != 2:
            raise UserError(f"{kind} takes two taggers, as in {kind}:md+jieba.")
        if PLACES in parts:
            raise UserError(f"{PLACES} cannot be combined with another tagger.")
        return f"{kind}:{'+'.join(full_name(part, language) for part in parts)}"
    if kind == "stanza":
        return f"stanza:{language.code}"
    if not rest and kind in _SIZES:
        if language.pipeline:
            return f"{language.pipeline}_{_SIZES[kind]}"
        return default_tagger(language)
    if not rest and (kind in (*_LANGUAGES, PLACES) or PIPELINE.fullmatch(kind)):
        return kind
    if rest and kind in ("hf", "file"):
        return f"{kind}:{rest}"
    if folder := _pipeline_folder(rest if kind == "spacy" else name):
        return f"spacy:{folder}"
    if kind == "spacy":
        raise UserError(f"{rest} is neither a spaCy pipeline's folder nor an installed one.")
    raise unknown("tagger", name, _EXAMPLES)


def _pipeline_folder(name: str) -> Path | None:
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    package = find_spec(name) if name.isidentifier() else None
    configs = Path(package.origin).parent.glob("*/config.cfg") if package and package.origin else ()
    return next((config.parent for config in configs), None)


def parts_of(tagger: str) -> list[str]:
    kind, _, rest = tagger.partition(":")
    return rest.split("+") if kind in COMBINATIONS else [tagger]


def serves(tagger: str, language: Language) -> bool:
    own = (
        match[1] if (match := PIPELINE.fullmatch(p)) else _LANGUAGES.get(p)
        for p in parts_of(tagger)
    )
    of_its_pipeline = (language.pipeline or "").partition("_")[0]
    return all(found in (None, "xx", language.code, of_its_pipeline) for found in own)


def is_known(tagger: str) -> bool:
    """Whether a full name may be loaded on the word of a folder, which may come from anyone."""
    parts = parts_of(tagger)
    is_well_formed = parts == [tagger] or len(parts) == 2
    return tagger == PLACES or (is_well_formed and all(map(_is_known_alone, parts)))


def _is_known_alone(tagger: str) -> bool:
    if on_hub := _ON_HUB.fullmatch(tagger):
        return not Path(on_hub[1]).exists() and _has_fetched(on_hub[1])
    return bool(tagger in _LANGUAGES or PIPELINE.fullmatch(tagger) or _STANZA.fullmatch(tagger))


def _has_fetched(model: str) -> bool:
    """Whether this user has loaded a model of Hugging Face's before."""
    if find_spec("huggingface_hub") is None:
        return False
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(model, "config.json"), str)


def wants_gpu(tagger: str) -> bool:
    """The deep networks do. The others spend so long on finding words that cores serve better."""
    return any(part.startswith(("hf:", "stanza:")) for part in parts_of(tagger))


def tags_any_text(tagger: str) -> bool:
    """Annotations know only their own lines."""
    return not any(part.startswith("file:") for part in parts_of(tagger))


def map_paths(tagger: str, change: Callable[[Path], object], *, within: Path = Path()) -> str:
    """The name with each of the user's files and folders in it changed. They are found `within`."""
    kind, _, rest = tagger.partition(":")
    if kind in COMBINATIONS:
        parts = (map_paths(part, change, within=within) for part in parts_of(tagger))
        return f"{kind}:{'+'.join(parts)}"
    if kind == "file" or (kind in ("spacy", "hf") and rest and (within / rest).is_dir()):
        return f"{kind}:{'+'.join(str(change(within / path)) for path in rest.split('+'))}"
    return tagger


def paths_in(tagger: str) -> list[Path]:
    """The user's files and folders that a name refers to."""
    paths: list[Path] = []
    map_paths(tagger, paths.append)
    return paths
