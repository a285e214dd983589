from neint.languages.language import Language

_VARIANTS = str.maketrans(
    {
        "\N{DEVANAGARI SIGN NUKTA}": None,
        "\N{DEVANAGARI SIGN CANDRABINDU}": "\N{DEVANAGARI SIGN ANUSVARA}",
    }
)
_PLACES = {
    "US": "अमेरिका|अमरीका|यूएस",
    "GB": "ब्रिटेन|यूके",
    "HK": "हांगकांग",
    "AE": "यूएई",
    "UN": "यूएन",
}


class Hindi(Language):
    stems_names = False
    other_place_names = _PLACES

    def fold(self, word: str) -> str:
        return word.translate(_VARIANTS)
