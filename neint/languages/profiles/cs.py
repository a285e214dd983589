from neint.languages.language import Language


class Czech(Language):
    any_name_takes_endings = True
