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
_PREPOSITIONS = {
    "loct": "в у на при по",
    "gent": "без для до від біля після проти серед з із зі",
    "datv": "завдяки",
    "accs": "в у на за під про через",
    "ablt": "з із зі за під над перед між",
}


class Ukrainian(Declining):
    other_place_names = _PLACES
    prepositions = _PREPOSITIONS

    def fold(self, word: str) -> str:
        return word.replace("\N{COMBINING ACUTE ACCENT}", "")

    def roots(self, word: str) -> set[str]:
        """Snowball has no Ukrainian, so any of the last letters may be an ending."""
        ends = range(max(2, len(word) - _LONGEST_ENDING), len(word))
        return super().roots(word) | {word.lower()[:end] for end in ends}
