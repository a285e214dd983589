"""Picks the language that is meant, where a file has zh-CN and zh-TW or the like."""

from collections.abc import Collection, Mapping

from neint.languages import Language, Pair, closest_variants
from neint.runtime.errors import UserError
from neint.runtime.progress import warn

Languages = tuple[Language, ...]
"""Those that one entry of a file is in."""


def pick_variant(name: object, wanted: Language, offered: Collection[Language]) -> Language | None:
    found = closest_variants(wanted, offered)
    if len(found) > 1:
        raise _ambiguous(name, found)
    return found[0] if found else None


def pick_pairs(name: object, pair: Pair, counts: Mapping[Languages, int]) -> dict[Languages, Pair]:
    """For each set of languages that entries come in, the two to read. The others are counted."""
    offered = list(dict.fromkeys(language for languages in counts for language in languages))

    def pick(wanted: Language, languages: Languages) -> Language | None:
        """Where some entries are in the very variant, those in its rivals are left out."""
        if closest_variants(wanted, offered) == [wanted] and wanted.region:
            languages = tuple(one for one in languages if one.region in ("", wanted.region))
        return pick_variant(name, wanted, languages)

    picked = {}
    for languages in counts:
        source, target = (pick(wanted, languages) for wanted in pair)
        if source and target and source != target:
            picked[languages] = Pair(source, target)
    if not picked:
        raise UserError(f"{name} has {_listed(offered)}, but no entry of the pair {pair.tag}.")
    for wanted, used in zip(pair, zip(*picked.values(), strict=True), strict=True):
        check_alike(name, wanted, used)
    if left_out := sum(count for languages, count in counts.items() if languages not in picked):
        total = sum(counts.values())
        warn(f"Of {total:,} entries in {name}, {left_out:,} lack a side of {pair.tag}.")
    return picked


def check_alike(name: object, wanted: Language, used: Collection[Language]) -> None:
    """Two scripts cannot pass for one language. Two regions can, but the user should know."""
    variants = list(dict.fromkeys(one for one in used if not one.is_bare))
    if len({one.script for one in variants}) > 1:
        raise _ambiguous(name, variants)
    if len({one.region for one in (wanted, *variants)} - {""}) > 1:
        warn(f"{name} has {_listed(variants)}, which is read as {wanted.tag}.")


def _ambiguous(name: object, variants: list[Language]) -> UserError:
    return UserError(
        f"{name} has {_listed(variants)}, and the pair does not say which is meant. Name it in "
        f"--pair, as in {variants[0].tag}, or keep only one in the file."
    )


def _listed(languages: Collection[Language]) -> str:
    tags = sorted(one.tag for one in languages)
    return f"the language{'s' * (len(tags) > 1)} {', '.join(tags)}" if tags else "no languages"
