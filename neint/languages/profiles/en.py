from neint.languages.language import Language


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
