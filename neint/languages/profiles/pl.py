from neint.languages.language import Language

_PLACES = {
    "US": "USA|Ameryka",
    "CZ": "Republika Czeska",
    "DE": "RFN",
    "ZA": "RPA",
    "EU": "UE",
    "UN": "ONZ",
}


class Polish(Language):
    other_place_names = _PLACES
