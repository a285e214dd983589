from neint.languages.language import Language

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


class French(Language):
    articles = "l[ea]s?|l['’]"
    names_inflect = False
    other_place_names = _PLACES
