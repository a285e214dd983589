"""Translators that are not trained here: text in, text out.

Other packages add theirs to the entry point group `neint.backends`.
"""

import re
from importlib.metadata import EntryPoint, entry_points
from os.path import isdir

from neint.backends.base import Backend, Options
from neint.runtime.errors import unknown

_GROUP = "neint.backends"
BACKENDS = {
    "hf": "neint.backends.pretrained:Pretrained",
    "openai": "neint.backends.chat:Chat",
    "deepl": "neint.backends.deepl:DeepL",
    "libre": "neint.backends.libre:LibreTranslate",
    "cmd": "neint.backends.command:Command",
}
"""Each is imported when it is asked for, since their libraries take a while to load."""
_KIND = re.compile(r"[A-Za-z][\w-]+:")
"""It has two letters or more, since `C:` is a drive on Windows."""


def names_a_backend(translator: str) -> bool:
    """Whether it has the form KIND:ARGUMENT, and so is no model folder."""
    # Path.is_dir would raise on a command that is too long for a path.
    return bool(_KIND.match(translator)) and not isdir(translator)  # noqa: PTH112


def find_backend(translator: str) -> type[Backend]:
    kind = translator.partition(":")[0].lower()
    if kind in BACKENDS:
        return EntryPoint(kind, BACKENDS[kind], _GROUP).load()
    plugins = entry_points(group=_GROUP)
    if kind not in plugins.names:
        raise unknown("kind of translator", kind, [*BACKENDS, *plugins.names])
    return plugins[kind].load()


def open_backend(translator: str, options: Options) -> Backend:
    return find_backend(translator)(translator.partition(":")[2].strip(), options)


def needs_trust(translator: str) -> bool:
    """Whether a run or a model folder may use it only on the user's word."""
    return names_a_backend(translator) and not find_backend(translator).is_harmless
