from typing import Any

import click

import neint
from neint.cli import options
from neint.cli.compare import print_run, settings_from


@click.command()
@click.argument("run", type=options.FOLDER)
@options.until
@options.device(default=None)
@options.executor
@options.assignments
@options.trust
@options.dry_run
def resume(run: str, assignments: tuple[str, ...], **flags: Any) -> None:
    """Go on with a run, from the settings and data in its folder."""
    print_run(neint.resume(run, **settings_from(assignments, flags)), dry_run=flags["dry_run"])
