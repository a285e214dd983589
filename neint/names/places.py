"""A tagger for the languages that have no trained one. It finds the places that CLDR names."""

from collections.abc import Iterable, Iterator

from babel.core import get_global

from neint.languages import Language
from neint.names.matching import Matcher
from neint.names.tokens import Strictness
from neint.text.sentence import Sentence, Span

_NOT_PLACES = {"001", "EZ", "QO", "XA", "XB", "ZZ"}
"""The world, the Eurozone, and CLDR's codes for tests and for the unknown."""
_ORGANISATIONS = {"EU", "UN"}


def territories(language: Language) -> list[tuple[str, str]]:
    """The code and the name of each continent, region and country."""
    named = language.locale.territories.items()
    return [(code, name) for code, name in named if code not in _NOT_PLACES]


class PlacesTagger:
    """Continents, countries, and the cities that time zones are named after."""

    def __init__(self, language: Language) -> None:
        locale = language.locale
        names = [
            (name, "ORG" if code in _ORGANISATIONS else "LOC")
            for code, name in territories(language)
        ]
        # A zone has its city's own name, and a language lists only those that it spells otherwise.
        for zone, country in get_global("zone_territories").items():
            own_name = zone.rpartition("/")[2].replace("_", " ")
            city = locale.time_zones.get(zone, {}).get("city", own_name)
            if country not in _NOT_PLACES and language.is_script_of(city):
                names.append((city, "LOC"))
        self._matcher = Matcher.of_values(names, language, Strictness.FORMS)

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        for line in lines:
            found = self._matcher.find(line)
            yield Sentence(line, tuple(Span(one.start, one.end, one.values[0]) for one in found))
