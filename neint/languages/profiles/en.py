from neint.languages.language import Language


class English(Language):
    pipeline = "en_core_web"
    other_names = ("英文",)
    articles = "(?i:the)|an?"
    titles = r"(?:Mrs?|Ms|Dr|Prof)\.?"
    names_inflect = False
