from neint.languages.language import Language


class Danish(Language):
    genitive = "s"
