from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@click.argument("model", type=options.FOLDER)
@click.option("--to", type=click.Choice(["ctranslate2"]), default="ctranslate2", show_default=True)
@click.option("--out", type=options.FOLDER, required=True, metavar="DIR", help="A new folder.")
def export(model: str, **flags: Any) -> None:
    """Write a model that CTranslate2 loads without neint."""
    neint.export(model, **flags)
