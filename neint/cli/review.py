from contextlib import suppress
from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@click.argument("run", type=options.FOLDER)
@click.option("--test", metavar="NAME", help="The test set, if the run has several.")
@click.option("--systems", default="", metavar="LIST", help="By default, all.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--results", is_flag=True, help="Print the scores so far, and serve nothing.")
@options.as_json
def review(systems: str, results: bool, as_json: bool, **flags: Any) -> None:
    """Judge a run's names yourself, blind, on a local web page.

    Every verdict is saved at once, and the same command goes on where you stopped. Ctrl-C ends
    the review and prints the scores.
    """
    from neint.report.other_tables import review_table
    from neint.report.terminal import print_rows
    from neint.runtime.progress import say

    with neint.review(**flags, systems=systems.replace(",", " ").split()) as server:
        if not results:
            say(f"Open {server.url}\nPress Ctrl-C to stop and see the scores.")
            with suppress(KeyboardInterrupt):
                server.serve_forever()
        print_rows(server.review.scores(), review_table, as_json=as_json)
