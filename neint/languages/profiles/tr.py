import regex

from neint.languages.language import Language
from neint.languages.slots import Slot

_ENDING = regex.compile(r"""(["”]?['’])(\p{Ll}+)""")
_HIGH_AFTER = dict(zip("aâıeiîouûöü", "ıııiiiuuuüü", strict=True))
"""The high vowel that follows each vowel."""
_HIGH, _LOW, _FRONT, _VOICELESS = "ıiuü", "ae", "eiîöü", "çfhkpsşt"
_BUFFER = regex.compile(r"^(?:[yn](?=[aeıiuü])|n(?=d)|y(?=l))")
"""It parts two vowels."""
_GENITIVE = regex.compile("[ıiuü]n")


class Turkish(Language):
    stems_names = False  # an apostrophe sets their endings apart
    after_apostrophe = r"\p{Ll}+"

    def lower(self, word: str) -> str:
        return word.replace("İ", "i").replace("I", "ı").lower()

    def fit(self, name: str, slot: Slot, *, is_person: bool, is_term: bool) -> Slot:
        """An ending's vowels and its first consonant follow the name's last sounds."""
        written, ending = self.lower(name), _ENDING.match(slot.after)
        vowels = [letter for letter in written if letter in _HIGH_AFTER]
        if not (ending and vowels and written[-1].isalpha()):
            return slot._replace(name=name)
        bare, new, vowel = _BUFFER.sub("", ending[2]), "", vowels[-1]
        if bare[0] == "s":  # the possessive, which has no s after a consonant
            bare = bare if written[-1] in _HIGH_AFTER else bare[1:] or bare
        elif written[-1] in _HIGH_AFTER:
            # The last word of a compound, as in Ağrı Dağı, has an ending of its own already.
            is_compound = " " in name and not is_person and written[-1] in _HIGH
            takes_n = _GENITIVE.match(bare) or (is_compound and bare[0] != "l")
            new = "n" if takes_n else "y" * (bare[0] in _HIGH + _LOW + "l")
        if bare[0] in "dt":
            bare = ("t" if written[-1] in _VOICELESS else "d") + bare[1:]
        for letter in bare:
            if letter in _HIGH + _LOW and not new.endswith("k"):  # ki never changes
                letter = vowel = _HIGH_AFTER[vowel] if letter in _HIGH else _LOW[vowel in _FRONT]
            new += letter
        return Slot(slot.before, name, ending[1] + new + slot.after[ending.end() :])
