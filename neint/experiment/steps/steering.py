"""Steps that take a test set through a translator that is not trained, and make its folders."""

from typing import NamedTuple

from neint.backends.base import Backend
from neint.backends.replies import Replies
from neint.experiment.graph import Content, Output, Work, step
from neint.experiment.steps.learning import memory_file
from neint.experiment.steps.systems import (
    copy_names,
    copy_tagger,
    fill_from_oracle,
    fill_with_unk,
    save_translations,
)
from neint.experiment.steps.texts import TaggerName, Text, names_file
from neint.languages import Pair
from neint.names.knowledge import Knowledge, NameFiles
from neint.runtime.errors import RunError
from neint.translation.manifest import MethodChoice, SteeredManifest
from neint.translation.steering import SteeredSystem, warn_of_untranslated


class SteeredPlan(NamedTuple):
    method: MethodChoice
    pair: Pair
    tagger: TaggerName | None
    dictionary: Output | None
    memory: Output | None
    beam: int

    def files(self) -> NameFiles:
        return NameFiles(dictionary=names_file(self.dictionary), memory=memory_file(self.memory))


@step(in_caller=True)
def translate(
    work: Work,
    *,
    system: SteeredPlan,
    backend: Backend,
    replies: Content,
    source: Text,
    with_unk: bool = False,
    oracle: Output | None = None,
) -> None:
    """Runs in the calling process, which has the user's API keys and Python functions.

    Steps run one at a time there, so two of them never send the same text at once.
    `replies` holds the file in which the run keeps all that the translator has said.
    """
    knowledge = Knowledge.load(system.files(), system.pair)
    steered = SteeredSystem(backend, system.method.build(), knowledge)
    fill = fill_with_unk if with_unk else steered.fill
    try:
        translations = steered.translate(
            list(source.sentences()),
            steered.new_document(),
            beam=system.beam,
            replies=Replies(replies.value),
            fill=fill_from_oracle(oracle, fill) if oracle else fill,
            progress=work.progress,
        )
    except RunError as error:
        raise RunError(
            f"{error}\nThe run keeps its replies, and the same command goes on."
        ) from error
    warn_of_untranslated(translations)
    save_translations(work, translations)


@step()
def package(work: Work, *, system: SteeredPlan, translator: str | None, url: str | None) -> None:
    """A folder with the system's names, and the name of its translator."""
    (folder := work.folder / "model").mkdir(exist_ok=True)
    copy_names(system.files(), folder)
    manifest = SteeredManifest(
        pair=system.pair,
        translator=translator,
        url=url,
        method=system.method,
        tagger=copy_tagger(system.tagger.value if system.tagger else None, folder),
        beam=system.beam,
    )
    manifest.save(folder)
