from neint.languages.language import Language


class Italian(Language):
    articles = "il|l[aoe]|gli|i|l['’]"
    names_inflect = False
