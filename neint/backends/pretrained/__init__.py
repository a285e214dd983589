"""`hf:NAME` and `hf:FOLDER`: a pretrained encoder-decoder, or a CTranslate2 folder of one."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from neint.backends.base import Answer, Ask, Backend, Options
from neint.backends.pretrained.checkpoints import Checkpoint, find_checkpoint
from neint.backends.pretrained.families import frame_for, own_pair
from neint.backends.pretrained.searches import Search, start_search
from neint.runtime.errors import UserError
from neint.text.pieces import load_pieces

_MOST_PIECES = 200
"""These models were trained on sentences. They take 512, and lose their way well before."""


class Pretrained(Backend):
    is_harmless = True
    fails_by_line = True
    wants_sentences = True
    beam = 4

    def __init__(self, argument: str, options: Options) -> None:
        if not argument:
            raise UserError("Name a model or its folder, as in hf:google-t5/t5-small.")
        self._checkpoint: Checkpoint = find_checkpoint(argument)
        pair = options.pair or own_pair(self._checkpoint)
        super().__init__(self._checkpoint.name, options._replace(pair=pair))
        self.identity, self._options = self._checkpoint.identity, options
        self._frame = frame_for(self._checkpoint, self.pair)
        self._pieces = load_pieces(self._checkpoint.folder, self._checkpoint.tokens)

    @cached_property
    def _search(self) -> Search:
        return start_search(self._checkpoint, self._options.device, self._options.threads)

    def answer(self, asks: Sequence[Ask], beam: int) -> Iterator[Answer]:
        frame, pieces = self._frame, self._pieces
        before = [*frame.before, *pieces.source.raw(frame.task)]
        sources = [[*before, *pieces.source.words(ask.text), *frame.after] for ask in asks]
        for number, outputs in self._search.run(sources, frame.start, beam):
            yield Answer(number, list(map(pieces.decode, outputs)))

    def fits(self, text: str) -> bool:
        return len(text) < _MOST_PIECES or len(self._pieces.source.words(text)) <= _MOST_PIECES

    def can_write(self, text: str) -> bool:
        return self._pieces.can_write(text)
