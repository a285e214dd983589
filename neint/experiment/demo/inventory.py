"""The demo's names: countries and cities from the CLDR, and Chinese people spelled by pypinyin."""

import random
import re
from itertools import accumulate
from typing import NamedTuple

from babel import Locale
from pypinyin import lazy_pinyin

from ne_translator.names import Name

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡余杜"
    "叶程苏魏丁沈姚卢姜崔钟谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾"
    "毛郝龚邵万钱严"
)
_GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉建国志文晓东海"
    "春雪梅宏斌波宁欣凯俊峰婷慧颖琳浩宇晨瑞博嘉佳思雨子涵德庆永新立忠云飞"
)
_PEOPLE = 4000
_ZIPF_OFFSET = 10
"""Added to a name's rank, so that the first few names do not take over."""
_TRAIN_PERCENTILES, _DEV_PERCENTILES, _TEST_PERCENTILES = (0, 70), (70, 80), (80, 100)
_SHARE_OF_PLACES_LISTED = 0.6
_ORGANISATIONS = {
    "country": [("{}银行", "Bank of {}"), ("{}航空公司", "{} Airlines"), ("{}电信", "{} Telecom")],
    "city": [("{}大学", "{} University"), ("{}博物馆", "{} Museum"), ("{}日报", "{} Daily")],
}
_NOT_COUNTRIES = {"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}


class Phrase(NamedTuple):
    zh: str
    en: str


class Inventory:
    """Names by kind. Early ones are drawn more often, as a few names dominate real text."""

    def __init__(self, names: dict[str, list[Phrase]]) -> None:
        self.names = names
        self._weights = {
            kind: list(accumulate(1 / (rank + _ZIPF_OFFSET) for rank in range(len(phrases))))
            for kind, phrases in names.items()
        }

    def draw(self, kind: str, chance: random.Random) -> Phrase:
        if kind != "org":
            return chance.choices(self.names[kind], cum_weights=self._weights[kind])[0]
        seat = chance.choice(list(_ORGANISATIONS))
        place, (zh, en) = self.draw(seat, chance), chance.choice(_ORGANISATIONS[seat])
        return Phrase(zh.format(place.zh), en.format(place.en))


def deal_names(chance: random.Random) -> tuple[Inventory, Inventory, Inventory, list[Name]]:
    """Names for training, for dev alone and for test alone, and the name list."""
    countries, cities = _places()
    everyone = {"country": countries, "city": cities, "person": _people(chance)}
    for names in everyone.values():
        chance.shuffle(names)

    def share(start: int, stop: int) -> Inventory:
        return Inventory(
            {kind: n[len(n) * start // 100 : len(n) * stop // 100] for kind, n in everyone.items()}
        )

    seen, places = share(*_TRAIN_PERCENTILES), countries + cities
    listed = [Name(*place, "LOC") for place in places if chance.random() < _SHARE_OF_PLACES_LISTED]
    listed += [Name(*person, "PER") for person in seen.names["person"]]
    return seen, share(*_DEV_PERCENTILES), share(*_TEST_PERCENTILES), listed


def _places() -> tuple[list[Phrase], list[Phrase]]:
    zh, en = Locale("zh"), Locale("en")
    countries = [
        Phrase(name, en.territories[code])
        for code, name in sorted(zh.territories.items())
        if code.isalpha() and code not in _NOT_COUNTRIES
    ]
    cities = [
        Phrase(zone["city"], key.rpartition("/")[2].replace("_", " "))
        for key, zone in sorted(zh.time_zones.items())
        if "city" in zone and not key.startswith(("Etc/", "Antarctica/"))
    ]
    taken: set[str] = set()

    def is_plain_and_new(place: Phrase) -> bool:
        is_plain = re.fullmatch(r"[一-鿿]{2,7}", place.zh) and re.fullmatch(r"\w+( \w+)?", place.en)
        is_new = taken.isdisjoint(place)
        taken.update(place)
        return bool(is_plain and is_new)

    return list(filter(is_plain_and_new, countries)), list(filter(is_plain_and_new, cities))


def _people(chance: random.Random) -> list[Phrase]:
    sound = {char: lazy_pinyin(char)[0] for char in _SURNAMES + _GIVEN}
    people: dict[str, Phrase] = {}
    while len(people) < _PEOPLE:
        surname, given = chance.choice(_SURNAMES), chance.sample(_GIVEN, chance.choice((1, 2, 2)))
        spelled = f"{sound[surname]} {''.join(sound[char] for char in given)}".title()
        people.setdefault(spelled, Phrase(surname + "".join(given), spelled))
    return list(people.values())
