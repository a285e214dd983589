from neint.languages.language import Language


class Spanish(Language):
    articles = "el|l[ao]s?"
    names_inflect = False
