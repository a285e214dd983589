from neint.languages.language import Language


class Norwegian(Language):
    pipeline = "nb_core_news"
    kin = ("nb",)
    genitive = "s"
