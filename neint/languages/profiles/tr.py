from neint.languages.language import Language


class Turkish(Language):
    stems_names = False  # an apostrophe sets their endings apart

    def lower(self, word: str) -> str:
        return word.replace("İ", "i").replace("I", "ı").lower()
