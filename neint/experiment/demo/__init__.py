"""The demo's corpus: Chinese-English news-like sentences, made from templates with a fixed seed.

Half of the dev and test sets' names are ones that training never saw. The name list has some of the
unseen places, as a real one would, and none of the unseen people.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from ne_translator.names import Name
from neint.experiment.demo.inventory import Inventory, Phrase, deal_names
from neint.experiment.demo.templates import FILLERS, NUMBERS, OPENINGS, TEMPLATES
from neint.files.lines import write_lines
from neint.files.name_lists import save_names
from neint.languages import Pair

LANGUAGES = {"zh", "en"}
_SEED = 2020
_SHARE_WITH_OPENING = 0.3
_SLOT = re.compile(r"\{(?P<name>(?P<kind>[a-z]+)\d?)\}")


def write_demo(folder: Path, pair: Pair, *, pairs: int, test_lines: int) -> None:
    """Write `train`, `dev` and `test` in `.zh` and `.en`, and the pair's `names.tsv`."""
    chance = random.Random(_SEED)
    seen, for_dev, for_test, listed = deal_names(chance)
    for part, count, inventories in (
        ("train", pairs, [seen]),
        ("dev", test_lines, [seen, for_dev]),
        ("test", test_lines, [seen, for_test]),
    ):
        sentences = list(_sentences(count, inventories, chance))
        write_lines(folder / f"{part}.zh", (sentence.zh for sentence in sentences))
        write_lines(folder / f"{part}.en", (sentence.en for sentence in sentences))
    flipped = (Name(en, zh, type) for zh, en, type in listed)
    save_names(folder / "names.tsv", listed if pair.source.has_chinese_names else flipped)


def _sentences(count: int, inventories: list[Inventory], chance: random.Random) -> Iterator[Phrase]:
    def draw(kind: str) -> Phrase:
        if kind in FILLERS:
            return Phrase(*chance.choice(FILLERS[kind]))
        if kind in NUMBERS:
            return Phrase(*[str(chance.randint(*NUMBERS[kind]))] * 2)
        return chance.choice(inventories).draw(kind, chance)

    for _ in range(count):
        zh, en = chance.choice(TEMPLATES)
        if chance.random() < _SHARE_WITH_OPENING:
            opening = Phrase(*chance.choice(OPENINGS))
            zh, en = opening.zh + zh, f"{opening.en} {en}"
        slots = {slot["name"]: draw(slot["kind"]) for slot in _SLOT.finditer(zh)}
        zh = zh.format_map({slot: phrase.zh for slot, phrase in slots.items()})
        en = en.format_map({slot: phrase.en for slot, phrase in slots.items()})
        yield Phrase(zh, en[0].upper() + en[1:])
