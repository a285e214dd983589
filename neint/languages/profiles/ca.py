from neint.languages.language import Language


class Catalan(Language):
    articles = "els?|la|les|l['’]"
    names_inflect = False
