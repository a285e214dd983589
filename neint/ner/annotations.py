"""The user's own annotations in the place of a tagger."""

from collections.abc import Iterable, Iterator, Sequence

from neint.files.annotations import read_annotations, transfer, unspaced
from neint.runtime.errors import UserError
from neint.text.sentence import Sentence


class AnnotationTagger:
    """Looks each line up by its text, so the files may be in any order and tokenised."""

    def __init__(self, paths: Sequence[str]) -> None:
        marked = (sentence for path in paths for sentence in read_annotations(path))
        self._known = {unspaced(sentence.text): sentence for sentence in marked} | {
            "": Sentence("")
        }

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        for line in lines:
            if (known := self._known.get(unspaced(line))) is None:
                raise UserError(
                    f"The annotations have no sentence '{line[:80]}'. They must cover all the text "
                    "that is tagged: join several files with +, or choose a tagger with --ner."
                )
            yield transfer(known, line)
