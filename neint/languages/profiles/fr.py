from neint.languages.language import Language


class French(Language):
    articles = "l[ea]s?|l['’]"
    names_inflect = False
