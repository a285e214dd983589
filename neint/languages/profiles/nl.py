from neint.languages.language import Language


class Dutch(Language):
    articles = "de|het"
    names_inflect = False
