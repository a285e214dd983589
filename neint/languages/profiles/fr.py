from neint.languages.language import Language
from neint.languages.slots import Articles

_PLACES = {
    "US": "USA|Etats-Unis|Amérique",
    "GB": "Grande-Bretagne",
    "CZ": "République tchèque",
    "KR": "Corée",
    "HK": "Hong Kong",
    "PS": "Palestine",
    "FK": "Malouines",
    "EU": "UE",
    "UN": "ONU",
}
_ARTICLES = """
    Article | Masc | Fem   | Vowel | Plur
            | le   | la    | l'    | les
    de      | du   | de la | de l' | des
    à       | au   | à la  | à l'  | aux
"""


class French(Language):
    article_forms = Articles.table(_ARTICLES)
    articles = "l[ea]s?|l['’]"
    names_inflect = False
    other_place_names = _PLACES
