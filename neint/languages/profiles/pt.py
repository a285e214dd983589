from neint.languages.language import Language


class Portuguese(Language):
    articles = "[ao]s?"
    names_inflect = False
