from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@click.argument("run", type=options.FOLDER)
@click.option("--oracle", type=options.FILE, help="A name list with the test set's right names.")
@options.trust
@options.encoding()
def bounds(run: str, **flags: Any) -> None:
    """Show what the worst and the best filling of tags would score.

    UNK fills every tag with UNK. The oracle fills it with the reference's own name, found by
    aligning the test set. To correct those, pass an edited copy of translations/oracle.tsv.
    """
    from neint.report.table import oracle_tables, tables
    from neint.report.terminal import print_tables

    results = neint.bounds(run, **flags)
    of_oracle = [table for test in results.tests for table in oracle_tables(results, test)]
    print_tables([*tables(results), *of_oracle])
