from neint.languages.language import Language

_PLACES = {
    "US": "US|U.S.|USA|U.S.A.|America|American|United States of America",
    "GB": "UK|U.K.|Britain|Great Britain",
    "CN": "PRC|People's Republic of China",
    "RU": "Russian Federation",
    "CZ": "Czech Republic",
    "NL": "Holland",
    "TR": "Turkey",
    "KR": "Korea|Republic of Korea",
    "KP": "DPRK",
    "HK": "Hong Kong",
    "MO": "Macao|Macau",
    "MM": "Myanmar|Burma",
    "AE": "UAE",
    "PS": "Palestine",
    "VA": "Vatican",
    "CD": "DRC|Congo",
    "CG": "Congo",
    "CI": "Ivory Coast",
    "BA": "Bosnia|Bosnia and Herzegovina",
    "FK": "Falklands",
    "EU": "EU|E.U.",
    "UN": "UN|U.N.",
}


class English(Language):
    pipeline = "en_core_web"
    other_names = ("英文",)
    articles = "(?i:the)|an?"
    titles = r"(?:Mrs?|Ms|Dr|Prof)\.?"
    ranks = (
        "Miss|Madam|Sir|Dame|Lord|Lady|Count|Baron|Sheikh|Father|Mother|Brother|Sister|Uncle|Aunt|"
        "Reverend|Rabbi|Bishop|Cardinal|Doctor|Professor|Judge|Justice|Senator|Governor|Mayor|"
        "President|Chancellor|Minister|Secretary|Captain|Colonel|General|Major|Sergeant|Officer|"
        "Coach|Chief|Dear|Born|Briton|Scot|(?:English|Irish|Welsh|French|Dutch)(?:wo)?man"
    )
    crowned_ranks = r"King|Queen|Prince|Princess|Duke|Duchess|Emperor|Empress|Tsar|Pope|Saint|St\.?"
    names_inflect = False
    other_place_names = _PLACES
