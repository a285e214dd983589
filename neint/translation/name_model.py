"""The NE translator on its own: translating and scoring, from users' files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ne_translator import metrics
from ne_translator.engine import Progress, no_progress
from ne_translator.model import CharacterModel
from ne_translator.names import Asked, Name, normalise
from ne_translator.ranking import copy_of
from ne_translator.spelling import NameModel, Spelling
from ne_translator.translator import Candidate, NameTranslator
from neint.engines import Compute
from neint.files.given import Names
from neint.files.lines import StrPath
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.runtime.errors import UserError
from neint.runtime.hardware import DeviceChoice, count_cores, pick_device
from neint.runtime.ranges import MAX_BEAM, check_range
from neint.text.labels import entity_type
from neint.translation.manifest import NameModelManifest, check_pair

_RANKED_CANDIDATES = 10
"""As many as the NEWS task's mean reciprocal rank looks at."""


def open_name_model(folder: Path, compute: Compute) -> NameModel:
    manifest = NameModelManifest.load(folder)
    if manifest.setup:
        return CharacterModel(folder, manifest.setup.start(compute))
    from ne_translator.joint.whole_names import Customs, JointModel
    from ne_translator.joint.words import WordModel

    target = manifest.pair.target
    customs = Customs(
        _needs_spelling(manifest.pair),
        lambda words, type: target.join_name(words, is_person=type not in ("LOC", "ORG")),
        target.name_hyphen,
        target.keeps_latin_initials,
        initials_have_stops=bool(target.separator),
    )
    return JointModel(WordModel.load(folder, compute.device), customs)


@dataclass(frozen=True)
class WhenAsked(NameModel):
    """A model that is opened for its first name. Many short texts have none for it."""

    folder: Path
    compute: Compute

    @cached_property
    def _opened(self) -> NameModel:
        return open_name_model(self.folder, self.compute)

    def spellings(
        self, names: Sequence[Asked], *, nbest: int = 1, progress: Progress = no_progress
    ) -> list[list[Spelling]]:
        return self._opened.spellings(names, nbest=nbest, progress=progress) if names else []


def open_for_pair(folder: StrPath, pair: Pair, device: DeviceChoice) -> NameModel:
    check_pair(pair.tag, NameModelManifest.read(Path(folder)).pair, Path(folder))
    return _open(folder, device)


def _open(folder: StrPath, device: DeviceChoice) -> NameModel:
    return open_name_model(Path(folder), Compute(pick_device(device), count_cores()))


def _needs_spelling(pair: Pair) -> Callable[[str], bool]:
    return (lambda name: True) if pair.shares_script else pair.source.is_script_of


def _asked(names: Iterable[str]) -> list[Asked]:
    columns = (name.partition("\t") for name in names)
    return [(normalise(name), entity_type(label.strip())) for name, _, label in columns]


def spell_names(
    folder: StrPath,
    names: Iterable[str],
    *,
    nbest: int = 1,
    device: DeviceChoice = "auto",
    progress: Progress = no_progress,
) -> list[list[Spelling]]:
    """The model's own spellings of each name, with their probabilities.

    A name may be followed by a tab and its type.
    """
    check_range("nbest", nbest, MAX_BEAM)
    return _open(folder, device).spellings(_asked(names), nbest=nbest, progress=progress)


def translate_names(
    folder: StrPath,
    names: Iterable[str],
    *,
    nbest: int = 1,
    dictionary: Names | None = None,
    device: DeviceChoice = "auto",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> list[list[Candidate]]:
    """Each name's candidates, the best first: those in `dictionary`, then the model's.

    A name may be followed by a tab and its type.
    """
    check_range("nbest", nbest, MAX_BEAM)
    pair = NameModelManifest.read(Path(folder)).pair
    listed = Dictionary.read(dictionary, pair, encoding)
    translator = NameTranslator(
        {"dictionary": listed}, _open(folder, device), _needs_spelling(pair)
    )
    asked = _asked(names)
    banned = [{one.target for one in listed.entries(name).forbidden} for name, _ in asked]
    spare = max(map(len, banned), default=0)
    found = translator.translate(asked, nbest=nbest + spare, progress=progress)
    return [
        [one for one in candidates if one.text not in forbidden][:nbest] or [copy_of(name)]
        for (name, _), candidates, forbidden in zip(asked, found, banned, strict=True)
    ]


def evaluate_name_model(
    folder: StrPath,
    pairs: Names,
    *,
    device: DeviceChoice = "auto",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> metrics.Scores:
    """Score the model's ten best spellings of each source in a name list."""
    gold = read_names(pairs, NameModelManifest.read(Path(folder)).pair, encoding=encoding)
    if not gold:
        raise UserError("There are no names to score it on.")
    return score_name_model(_open(folder, device), gold, progress)


def score_name_model(opened: NameModel, gold: Sequence[Name], progress: Progress) -> metrics.Scores:
    sources = {name.source: name.type for name in reversed(gold)}
    found = opened.candidates([*sources.items()], nbest=_RANKED_CANDIDATES, progress=progress)
    return metrics.score(gold, dict(zip(sources, found, strict=True)))
