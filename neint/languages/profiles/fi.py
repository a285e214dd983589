from neint.languages.language import Language


class Finnish(Language):
    any_name_takes_endings = True
