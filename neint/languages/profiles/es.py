from neint.languages.language import Language
from neint.languages.slots import Articles

_PLACES = {
    "US": "EE. UU.|EEUU|EUA",
    "GB": "Gran Bretaña",
    "CZ": "República Checa",
    "NL": "Holanda",
    "KR": "Corea",
    "HK": "Hong Kong",
    "PS": "Palestina",
    "FK": "Malvinas",
    "EU": "UE",
    "UN": "ONU",
}
_ARTICLES = """
    Article | Masc | Fem
            | el   | la
    de      | del  | de la
    a       | al   | a la
"""


class Spanish(Language):
    article_forms = Articles.table(_ARTICLES)
    articles = "el|l[ao]s?"
    names_inflect = False
    other_place_names = _PLACES
