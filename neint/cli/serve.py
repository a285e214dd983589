import gc
import signal
from contextlib import suppress
from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@click.argument("translator", type=options.FOLDER)
@options.translator_pair
@options.dictionary
@options.names
@options.name_model
@options.url
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Any other needs NEINT_API_KEY."
)
@click.option("--port", type=options.PORT, default=5000, help="5000 by default.")
@click.option(
    "--allow-host",
    "allow_hosts",
    metavar="NAME",
    multiple=True,
    help="A name by which clients reach it, as behind a proxy. May repeat.",
)
@options.beam
@options.trust_folder
@options.ner
@options.device()
@options.encoding()
def serve(translator: str, **flags: Any) -> None:
    """Answer LibreTranslate's and DeepL's APIs, and get the names right.

    TRANSLATOR is as for `neint translate`. A dictionary is read again when it changes.
    """
    from neint.ner import keep_torch_out_of_spacy
    from neint.runtime.progress import say

    keep_torch_out_of_spacy(flags["ner"])
    with neint.serve(translator, **flags) as server, suppress(KeyboardInterrupt):
        gc.freeze()  # later collections need not look at what was loaded
        signal.signal(signal.SIGTERM, lambda *_: server.shutdown())
        say(f"Serving at {server.url}\nPress Ctrl-C to stop.")
        server.serve_forever()
