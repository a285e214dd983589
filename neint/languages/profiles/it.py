from neint.languages.language import Language
from neint.languages.slots import Articles

_PLACES = {
    "US": "USA|Usa|America",
    "GB": "Gran Bretagna",
    "CZ": "Repubblica Ceca",
    "NL": "Olanda",
    "KR": "Corea",
    "HK": "Hong Kong",
    "PS": "Palestina",
    "EU": "UE|Ue",
    "UN": "ONU|Onu",
}
_ARTICLES = """
    Article | Masc | Fem   | Vowel
            | il   | la    | l'
    di      | del  | della | dell'
    a       | al   | alla  | all'
    da      | dal  | dalla | dall'
    in      | nel  | nella | nell'
    su      | sul  | sulla | sull'
"""


class Italian(Language):
    article_forms = Articles.table(_ARTICLES)
    articles = "il|l[aoe]|gli|i|l['’]"
    names_inflect = False
    other_place_names = _PLACES
