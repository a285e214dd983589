from neint.languages.language import Language


class Hungarian(Language):
    articles = "az?"
    any_name_takes_endings = True
