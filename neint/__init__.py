"""Get names right in machine translation: compare methods, translate, check and evaluate.

The public functions load on first use, so that importing neint is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neint.runtime.errors import RunError, UserError

if TYPE_CHECKING:
    from neint.checking.fixing import fix
    from neint.engines import install_engine, list_engines
    from neint.evaluation.taggers import corpus_statistics, evaluate_taggers
    from neint.experiment.run import bounds, compare, resume
    from neint.names.alignment import align
    from neint.report.checked import check
    from neint.report.evaluating import evaluate
    from neint.translation.annotation import annotate
    from neint.translation.export import export
    from neint.translation.name_model import evaluate_name_model, spell_names, translate_names
    from neint.translation.name_training import train_name_model
    from neint.translation.translator import Translator
    from neint.web.review import review, review_scores
    from neint.web.serving import serve

__all__ = [
    "RunError",
    "Translator",
    "UserError",
    "align",
    "annotate",
    "bounds",
    "check",
    "compare",
    "corpus_statistics",
    "evaluate",
    "evaluate_name_model",
    "evaluate_taggers",
    "export",
    "fix",
    "install_engine",
    "list_engines",
    "resume",
    "review",
    "review_scores",
    "serve",
    "spell_names",
    "train_name_model",
    "translate_names",
]

_HOMES = {
    "checking.fixing": ["fix"],
    "engines": ["install_engine", "list_engines"],
    "names.alignment": ["align"],
    "evaluation.taggers": ["corpus_statistics", "evaluate_taggers"],
    "report.checked": ["check"],
    "report.evaluating": ["evaluate"],
    "web.review": ["review", "review_scores"],
    "web.serving": ["serve"],
    "experiment.run": ["bounds", "compare", "resume"],
    "translation.annotation": ["annotate"],
    "translation.export": ["export"],
    "translation.name_model": ["evaluate_name_model", "spell_names", "translate_names"],
    "translation.name_training": ["train_name_model"],
    "translation.translator": ["Translator"],
}


if not TYPE_CHECKING:  # or a type checker would let any misspelt name pass

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"neint.{module}"), name)
        raise AttributeError(f"module 'neint' has no attribute '{name}'")
