from neint.languages.language import Language


class Turkish(Language):
    def lower(self, word: str) -> str:
        return word.replace("İ", "i").replace("I", "ı").lower()
