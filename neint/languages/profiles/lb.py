from neint.languages.language import Language


class Luxembourgish(Language):
    capitalises_nouns = True
