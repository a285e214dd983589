from neint.languages.language import Language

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


class Italian(Language):
    articles = "il|l[aoe]|gli|i|l['’]"
    names_inflect = False
    other_place_names = _PLACES
