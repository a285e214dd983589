from neint.languages.language import Language

_PLACES = {
    "US": "USA|Amerika",
    "GB": "Velká Británie|Británie|VB",
    "CZ": "Česká republika|ČR",
    "NL": "Holandsko",
    "EU": "EU",
    "UN": "OSN",
}


class Czech(Language):
    other_place_names = _PLACES
