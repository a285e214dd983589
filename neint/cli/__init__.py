"""The command line. Each command parses, calls one public function, and prints."""

import io
import sys
from typing import Any

import click

from neint.cli.align import align
from neint.cli.annotate import annotate
from neint.cli.bounds import bounds
from neint.cli.check import check
from neint.cli.compare import compare
from neint.cli.engines import engines
from neint.cli.evaluate import evaluate
from neint.cli.export import export
from neint.cli.fix import fix
from neint.cli.ne_translator import ne_translator
from neint.cli.ner_eval import ner_eval
from neint.cli.resume import resume
from neint.cli.review import review
from neint.cli.serve import serve
from neint.cli.stats import stats
from neint.cli.translate import translate
from neint.runtime.errors import RunError, UserError


class _Mistake(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # results are UTF-8, whatever the locale
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise _Mistake(str(error)) from error
        except BrokenPipeError:  # click ends quietly on this one
            raise
        except (RunError, OSError, MemoryError) as error:
            raise click.ClickException(str(error) or "Out of memory.") from error


@click.group(
    cls=_Commands,
    commands=[
        align,
        annotate,
        bounds,
        check,
        compare,
        engines,
        evaluate,
        export,
        fix,
        ne_translator,
        ner_eval,
        resume,
        review,
        serve,
        stats,
        translate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="neint")
def main() -> None:
    """Get names right in machine translation. Start with `neint compare`, which runs a demo."""
