"""CTranslate2's converter, with what it misses in the models that transformers 5 loads."""

import warnings
from copy import copy
from pathlib import Path
from typing import Any

import transformers
from ctranslate2.converters import TransformersConverter


class Converter(TransformersConverter):  # type: ignore[misc]
    """Unless it is told not to, transformers offers to run a repository's code."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        with warnings.catch_warnings(action="ignore"):  # Marian's asks for a library it never uses
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )

    def write(self, folder: Path) -> None:
        self.convert(str(folder), quantization="int8")
        self._tokenizer.save_pretrained(folder)

    def load_model(self, kind: Any, name: str, **options: Any) -> Any:
        model = kind.from_pretrained(name, **options, trust_remote_code=False, weights_only=True)
        model.config.normalize_before = model.config.model_type == "mbart"
        return model

    def load_tokenizer(self, *_: Any, **options: Any) -> Any:
        tokenizer: Any = copy(self._tokenizer)
        languages = getattr(tokenizer, "lang_token_to_id", {})  # M2M-100 keeps them apart
        vocabulary = tokenizer.get_vocab() | languages
        tokenizer.get_vocab = lambda: vocabulary
        if tokenizer.bos_token is None and "<s>" in vocabulary:  # as in mBART-50
            tokenizer.bos_token = "<s>"
        return tokenizer
