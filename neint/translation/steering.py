"""A system around a translator that cannot be trained: names, a method and a backend.

Both `compare` and `Translator` translate with this.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from ne_translator.spelling import NameModel
from neint.backends.asking import Asker, NotAsked
from neint.backends.base import Backend
from neint.backends.carriers import MOST_NAMES
from neint.backends.courier import Attempt, Courier, Delivered
from neint.backends.mending import mend
from neint.backends.replies import Replies
from neint.backends.trials import Trial
from neint.methods.base import APART, Method, NameTrace, Translation
from neint.names.document import Document
from neint.names.filling import Fill, make_untrained_fill
from neint.names.knowledge import Knowledge
from neint.names.renderings import Renderings
from neint.names.wanted import Marked, choose_names
from neint.runtime.errors import RunError, Unfinished, UserError
from neint.runtime.progress import warn
from neint.text.sentence import Sentence
from neint.text.splitting import rejoin, sentences, smaller, split

_LINES_TO_NAME = 10
_ALONE = "alone"
"""In the place of a carrier: the name was all of its text, and the translator was not asked."""


class _Piece(NamedTuple):
    source: str
    translation: Translation


class SteeredSystem:
    def __init__(
        self, backend: Backend, method: Method, knowledge: Knowledge, model: NameModel | None = None
    ) -> None:
        self.backend, self._knowledge = backend, knowledge
        self._carriage, self._trial = method.carriage(), Trial(backend)
        self.fill = make_untrained_fill(knowledge, model)
        self._is_known_to_work = backend.fails_by_line

    def new_document(self) -> Document:
        return Document(self._knowledge)

    def translate(
        self,
        lines: Sequence[Sentence],
        document: Document,
        *,
        beam: int,
        replies: Replies | None = None,
        fill: Fill | None = None,
        progress: Progress = no_progress,
    ) -> list[Translation]:
        """One translation a line. `fill` replaces the system's own, for a bound."""
        carriers, every, insists, _ = self._carriage
        marked = [Marked(Sentence(line.text)) for line in lines]
        if carriers:
            marked = choose_names(lines, self._knowledge, fill or self.fill, document, every)
        asker = Asker(self.backend, replies, beam)
        courier = Courier(asker, self._trial, carriers, insists=insists)

        def first(count: int, progress: Progress = no_progress) -> list[Translation]:
            return self._translate(lines[:count], marked[:count], document, courier, progress)

        def needs_asking(count: int) -> bool:
            try:
                first(count)
            except NotAsked:
                return True
            return False

        try:
            translations = first(len(lines), progress)
        except (RunError, UserError) as error:
            asker.may_ask = False
            count = bisect_left(range(1, len(lines) + 1), True, key=needs_asking)
            if not count or needs_asking(count):
                raise
            raise Unfinished(str(error), first(count)) from error
        self._is_known_to_work |= asker.had_a_reply
        if not self._is_known_to_work and any(one.untranslated for one in translations):
            raise RunError("The translator's replies were all empty, cut short or no translation.")
        return translations

    def _translate(
        self,
        lines: Sequence[Sentence],
        marked: Sequence[Marked],
        document: Document,
        courier: Courier,
        progress: Progress,
    ) -> list[Translation]:
        translations = self._whole_lines(marked, courier, progress)
        if self._carriage.watches:
            texts = [translation.text for translation in translations]
            mended: dict[int, Marked] = {}
            for own, section in document.sections(len(lines)):
                renderings = Renderings(self.backend.pair, section, self.backend.can_write)
                found = renderings.mend(lines[own], marked[own], texts[own])
                mended |= {own.start + line: one for line, one in found.items()}
            again = self._whole_lines(list(mended.values()), courier)
            for line, translation in zip(mended, again, strict=True):
                translations[line] = translation
        return translations

    def _whole_lines(
        self, lines: Sequence[Marked], courier: Courier, progress: Progress = no_progress
    ) -> list[Translation]:
        parts = [line.in_parts(self._split(line.sentence)) for line in lines]
        found = iter(self._parts(list(chain(*parts)), courier, progress))
        return [
            self._joined(line.sentence.text, [piece for _ in own for piece in next(found)])
            for line, own in zip(lines, parts, strict=True)
        ]

    def _split(self, line: Sentence) -> list[Sentence]:
        def fits(part: Sentence) -> bool:
            return len(part.required) <= MOST_NAMES and self.backend.fits(part.text)

        wholes = sentences(line) if self.backend.wants_sentences else [line]
        return [part for whole in wholes for part in split(whole, fits)]

    def _parts(
        self, parts: Sequence[Marked], courier: Courier, progress: Progress = no_progress
    ) -> list[list[_Piece]]:
        """Each part's translation, or those of the smaller parts that take its place."""
        asked = [at for at, part in enumerate(parts) if _needs_translator(part)]
        delivered = courier.deliver([parts[at] for at in asked], progress)
        outcomes = dict(zip(asked, delivered, strict=True))
        if self._carriage.watches:
            lacking = [at for at in asked if outcomes[at].best and outcomes[at].lost]
            mended = mend([(parts[at], outcomes[at]) for at in lacking], self.backend.pair.target)
            outcomes |= dict(zip(lacking, mended, strict=True))
        cuts = {at: cut for at in asked if (cut := self._cut(parts[at], outcomes[at]))}
        again = iter(self._parts(list(chain(*cuts.values())), courier) if cuts else ())
        pieces = []
        for at, part in enumerate(parts):
            if at in cuts:
                pieces.append([_apart(piece) for _ in cuts[at] for piece in next(again)])
            else:
                best, lost = outcomes.get(at, (None, []))
                best = None if lost and part.sentence.is_one_required_name else best
                translation = _translation(part, best) if best else _untouched(part)
                pieces.append([_Piece(part.sentence.text, translation)])
        return pieces

    def _cut(self, part: Marked, outcome: Delivered) -> list[Marked]:
        """Smaller parts, if this one lacks a required name or got no usable reply."""
        lost = outcome.lost if self._carriage.insists else []
        if outcome.best and not lost:
            return []
        spans = [part.sentence.required[at] for at in lost]
        return part.in_parts(smaller(part.sentence, spans))

    def _joined(self, line: str, pieces: Sequence[_Piece]) -> Translation:
        """With the line's own margins, and no space where a part clung to punctuation."""
        source, target = self.backend.pair
        traces = [trace for piece in pieces for trace in piece.translation.tags]
        names = tuple(trace.filling for trace in traces)
        text, before, end = "", "", 0
        for one in pieces:
            piece, own = one.source.strip(), one.translation.text
            start = line.index(piece, end)
            clings = start == end and source.separator and not (before[-1:] + piece[0]).isalnum()
            first_word = own.partition(" ")[0]
            is_mid_sentence = before and piece[0].islower()
            if is_mid_sentence and first_word.istitle() and target.is_common_word(first_word):
                own = own[:1].lower() + own[1:]
            both = [(before, text), (piece, own)] if before else [(piece, own)]
            text = rejoin(both, "" if clings else target.separator, names)
            before, end = piece, start + len(piece)
        margin = line[: len(line) - len(line.lstrip())] if pieces else ""
        untranslated = sum(piece.translation.untranslated for piece in pieces)
        return Translation(margin + text + line[end:], traces, untranslated=untranslated)


def warn_of_untranslated(translations: Sequence[Translation], lines_before: int = 0) -> None:
    numbered = enumerate(translations, lines_before + 1)
    if numbers := [str(line) for line, one in numbered if one.untranslated]:
        unnamed = len(numbers) - _LINES_TO_NAME
        more = f" and {unnamed:,} more" if unnamed > 0 else ""
        warn(
            "The translator gave no usable reply for some text, which stays untranslated, in "
            f"line {', '.join(numbers[:_LINES_TO_NAME])}{more}."
        )


def _needs_translator(part: Marked) -> bool:
    """Not a name alone, nor text without letters, for which a model would invent words."""
    if part.names:
        return not _is_one_name(part)
    return any(map(str.isalpha, part.sentence.text))


def _is_one_name(part: Marked) -> bool:
    """One that a dictionary only forbids a target for is still the translator's to write."""
    return part.sentence.is_one_required_name and bool(part.names[0].entries.allowed)


def _translation(part: Marked, attempt: Attempt) -> Translation:
    traces = []
    for at, name in enumerate(part.names):
        text, origin, parts = name.filling
        written = attempt.written.get(at, 1) if attempt.arrived[at] else 0
        carrier = attempt.carriers[at].name
        traces.append(NameTrace(name.name, name.type, text, origin, written, parts, carrier))
    return Translation(attempt.text, traces)


def _untouched(part: Marked) -> Translation:
    """A name alone is filled, and any other text stays as it is."""
    text = part.sentence.text.strip()
    if not (part.names and part.sentence.is_one_required_name):
        return Translation(text, untranslated=int(_needs_translator(part)))
    name = part.names[0]
    filling, origin, parts = name.filling
    trace = NameTrace(name.name, name.type, filling, origin, 1, parts, _ALONE)
    is_capitalised = filling.islower() and text[0].isupper()
    return Translation(filling[0].upper() + filling[1:] if is_capitalised else filling, [trace])


def _apart(piece: _Piece) -> _Piece:
    """Count a name that was cut out of its sentence."""
    traces = [
        trace._replace(carrier=APART) if trace.carrier == _ALONE else trace
        for trace in piece.translation.tags
    ]
    return piece._replace(translation=piece.translation._replace(tags=traces))
