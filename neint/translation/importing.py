"""Makes a model folder of a pretrained model: a baseline that translates as that model does."""

from pathlib import Path
from typing import Any

from neint.backends.pretrained.checkpoints import Checkpoint
from neint.backends.pretrained.families import frame_for
from neint.engines import PRETRAINED, Setup
from neint.engines.shape import MAX_POSITIONS, Frame, Shape
from neint.engines.sizes import pretrained_recipe
from neint.languages import Pair
from neint.methods.baseline import Baseline
from neint.runtime.errors import UserError
from neint.text.borrowed_subwords import BorrowedSubwords
from neint.text.control_tokens import END, UNKNOWN
from neint.text.pieces import load_pieces
from neint.text.subwords import SPACE
from neint.translation.manifest import MethodChoice, SystemManifest

_LONGEST_SOURCE = 120
"""In pieces. These models were trained on sentences."""
_LENGTH_RATIO = 3


def manifest_for(checkpoint: Checkpoint, pair: Pair) -> SystemManifest:
    """Refuses a model that cannot be fine-tuned for the pair."""
    settings = checkpoint.original_settings
    if not checkpoint.is_converted:
        raise UserError(
            f"{checkpoint.name} is in CTranslate2's format, which cannot be trained. "
            "Give the model that it was converted from."
        )
    if SPACE not in checkpoint.tokens or not settings.get("share_encoder_decoder_embeddings", True):
        raise UserError(
            f"{checkpoint.name} cannot be fine-tuned. That takes one SentencePiece vocabulary for "
            "both languages, as Marian, NLLB, M2M-100, mBART and T5 have."
        )
    frame_for(checkpoint, pair)  # raises if the model lacks one of the languages
    return SystemManifest(
        pair=pair,
        setup=Setup(engine=PRETRAINED, recipe=pretrained_recipe(settings), seed=0),
        method=MethodChoice(name="baseline", settings={}, version=Baseline.version),
        tagger=None,
        longest_source=_LONGEST_SOURCE,
        unlearned_tokens=[],
    )


def import_pretrained(checkpoint: Checkpoint, pair: Pair, folder: Path) -> None:
    from neint.engines.pretrained.network import Network, load_pretrained

    manifest, model = manifest_for(checkpoint, pair), load_pretrained(checkpoint.name)
    own_tokens = _tokens_by_row(checkpoint, model)
    first = [own_tokens.index(UNKNOWN), own_tokens.index(END)]  # as neint's ids start
    rows = first + [row for row in range(len(own_tokens)) if row not in first]
    tokens = [own_tokens[row] for row in rows]
    frame = _frame(checkpoint, pair, tokens, own_tokens, model)
    positions = getattr(model.config, "max_position_embeddings", MAX_POSITIONS)
    shape = Shape(
        recipe=manifest.setup.recipe,
        vocabulary_size=len(tokens),
        factors=Baseline().factors,
        outputs=list(range(len(tokens))),
        length_ratio=_LENGTH_RATIO,
        longest_output=positions - len(frame.start),
        frame=frame,
    )
    (folder / "engine").mkdir(parents=True, exist_ok=True)
    Network.untouched(model, rows, shape).save(folder / "engine")
    BorrowedSubwords(checkpoint.folder, tokens).save(folder)
    manifest.save(folder)


def _tokens_by_row(checkpoint: Checkpoint, model: Any) -> list[str]:
    """CTranslate2 leaves out Marian's last row, which is for padding."""
    rows = len(model.get_input_embeddings().weight)
    return [*checkpoint.tokens, "<pad>"][:rows]


def _frame(
    checkpoint: Checkpoint, pair: Pair, tokens: list[str], own_tokens: list[str], model: Any
) -> Frame:
    before, task, after, start = frame_for(checkpoint, pair)
    if checkpoint.settings().get("decoder_start_token"):
        start = own_tokens[model.config.decoder_start_token_id], *start
    task_pieces = load_pieces(checkpoint.folder, tokens).source.raw(task)
    return Frame(
        before=[tokens.index(token) for token in (*before, *task_pieces)],
        after=[tokens.index(token) for token in after],
        start=[tokens.index(token) for token in start],
    )
