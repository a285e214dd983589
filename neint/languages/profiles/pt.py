from neint.languages.language import Language

_PLACES = {
    "US": "EUA",
    "GB": "Grã-Bretanha",
    "NL": "Holanda",
    "HK": "Hong Kong",
    "PS": "Palestina",
    "EU": "UE",
    "UN": "ONU",
}


class Portuguese(Language):
    articles = "[ao]s?"
    names_inflect = False
    other_place_names = _PLACES
