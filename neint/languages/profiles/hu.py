from neint.languages.language import Language


class Hungarian(Language):
    articles = "az?"
