from neint.languages.language import Language


class Polish(Language):
    any_name_takes_endings = True
