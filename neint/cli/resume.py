from typing import Any

import click

import neint
from neint.cli import options
from neint.cli.compare import print_run


@click.command()
@click.argument("run", type=options.FOLDER)
@options.until
@options.device(default=None)
@options.dry_run
def resume(run: str, **flags: Any) -> None:
    """Go on with a run, from the settings and data in its folder."""
    print_run(neint.resume(run, **flags), dry_run=flags["dry_run"])
