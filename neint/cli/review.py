from contextlib import suppress
from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@options.paths_argument("run", metavar="RUN|OUTPUT...", type=click.Path())
@click.option("--source", type=options.FILE, help="What the output files translate.")
@options.pair()
@options.references(help="Shown as a help. May repeat.")
@click.option("--test", metavar="NAME", help="The test set, if the run has several.")
@click.option("--systems", default="", metavar="LIST", help="By default, all.")
@click.option(
    "--verdicts", type=options.FILE, help="Keep them here, not in the run or in runs/review/."
)
@click.option("--port", type=options.PORT, default=0, help="By default, a free one.")
@click.option("--results", is_flag=True, help="Print the scores so far, and serve nothing.")
@options.as_json
@options.ner
@options.encoding()
def review(systems: str, port: int, results: bool, as_json: bool, **flags: Any) -> None:
    """Judge the names of a run, or of any output files, yourself and blind, on a local web page.

    Every verdict is saved at once, and the same command goes on where you stopped.
    """
    from neint.report.other_tables import review_table
    from neint.report.terminal import print_rows
    from neint.runtime.progress import say

    flags["systems"] = systems.replace(",", " ").split()
    if results:
        print_rows(neint.review_scores(**flags), review_table, as_json=as_json)
        return
    with neint.review(**flags, port=port) as server:
        say(f"Open {server.url}\nPress Ctrl-C to stop.")
        with suppress(KeyboardInterrupt):
            server.serve_forever()
        if left := server.review.verdicts_left():
            say(
                f"{left:,} verdicts are left, so the systems stay unnamed. The same command goes "
                "on, and with --results it prints the scores so far."
            )
        else:
            print_rows(server.review.scores(), review_table, as_json=as_json)
