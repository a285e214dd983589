import re

from neint.languages.declining import Declining
from neint.languages.language import Likeness

_VARIANTS = str.maketrans({"ё": "е", "Ё": "Е", "\N{COMBINING ACUTE ACCENT}": None})
_DERIVED = re.compile(r"(?:от|за|про|с)(\w+ировать)|(\w{3,}?)(?:н|ов|ев)[ыо]й")
"""A borrowed verb with the prefix that makes it perfective, or the adjective of a noun."""
_PLACES = {
    "US": "США|Америка",
    "GB": "Британия|Соединенное Королевство",
    "RU": "РФ|Российская Федерация",
    "CN": "КНР",
    "DE": "ФРГ",
    "KR": "Южная Корея|Корея",
    "KP": "Северная Корея",
    "HK": "Гонконг",
    "BY": "Белоруссия",
    "MD": "Молдавия",
    "ZA": "ЮАР",
    "PS": "Палестина",
    "EU": "ЕС|Евросоюз",
    "UN": "ООН",
}
_PREPOSITIONS = {
    "loct": "в во на о об при",
    "gent": "без для до из из-за от у около после возле кроме против вокруг вместо среди с со",
    "datv": "к ко по согласно благодаря",
    "accs": "в во на за под про через",
    "ablt": "с со за под над перед между",
}


class Russian(Declining):
    prepositions = _PREPOSITIONS
    other_place_names = _PLACES

    def fold(self, word: str) -> str:
        return word.translate(_VARIANTS)

    def roots(self, word: str) -> set[str]:
        return super().roots(word) | self._terms_behind(word)

    def likeness(self, word: str, base: str) -> Likeness:
        return Likeness.FORM if base in self._terms_behind(word) else super().likeness(word, base)

    def _terms_behind(self, word: str) -> set[str]:
        """A sentence may need отредактировать or входной for the term редактировать or вход."""
        derived = _DERIVED.fullmatch(self.lemma(word) or "")
        return set(filter(None, derived.groups())) if derived else set()
