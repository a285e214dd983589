from neint.languages.language import Language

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


class Spanish(Language):
    articles = "el|l[ao]s?"
    names_inflect = False
    other_place_names = _PLACES
