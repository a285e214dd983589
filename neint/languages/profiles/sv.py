from neint.languages.language import Language


class Swedish(Language):
    titles = "Herr|Fru"
    genitive = "s"
