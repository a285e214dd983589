from neint.languages.language import Language

_VARIANTS = str.maketrans(
    {
        "\N{DEVANAGARI SIGN NUKTA}": None,
        "\N{DEVANAGARI SIGN CANDRABINDU}": "\N{DEVANAGARI SIGN ANUSVARA}",
    }
)


class Hindi(Language):
    stems_names = False

    def fold(self, word: str) -> str:
        return word.translate(_VARIANTS)
