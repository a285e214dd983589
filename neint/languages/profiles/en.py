from neint.languages.language import Language


class English(Language):
    pipeline = "en_core_web"
    other_names = ("英文",)
    articles = "(?i:the)|an?"
    names_inflect = False
