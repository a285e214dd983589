from neint.languages.declining import Declining

_LONGEST_ENDING = 3
_PLACES = {
    "US": "США|Америка",
    "GB": "Британія|Великобританія",
    "RU": "РФ",
    "CN": "КНР",
    "HK": "Гонконг",
    "EU": "ЄС|Євросоюз",
    "UN": "ООН",
}


class Ukrainian(Declining):
    def fold(self, word: str) -> str:
        return word.replace("\N{COMBINING ACUTE ACCENT}", "")

    other_place_names = _PLACES

    def roots(self, word: str) -> set[str]:
        """Snowball has no Ukrainian, so any of the last letters may be an ending."""
        ends = range(max(2, len(word) - _LONGEST_ENDING), len(word))
        return super().roots(word) | {word.lower()[:end] for end in ends}
