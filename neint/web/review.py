"""Opening a run for blind human review."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from neint.evaluation.details import Details
from neint.evaluation.human import Review
from neint.evaluation.results import Results
from neint.experiment.folder import RunFolder
from neint.experiment.steps.scores import RESULTS, details_file
from neint.files.lines import StrPath
from neint.languages import Pair
from neint.runtime.errors import UserError, unknown
from neint.web.server import ReviewServer


@contextmanager
def review(
    run: StrPath, *, test: str | None = None, systems: Sequence[str] = (), port: int = 0
) -> Iterator[ReviewServer]:
    """A server for the review page, at `server.url` once `server.serve_forever()` is called.

    `server.review.scores()` gives the results so far. By default the run's first test set is
    reviewed, with all of its systems.
    """
    folder = RunFolder(Path(run))
    folder.check_format()
    report = folder.origin(RESULTS)
    if report is None:
        raise UserError(f"{run} has no results to review. Finish it with: neint resume {run}")
    if damage := report.damage():
        raise UserError(f"{damage} Make it again with: neint resume {run}")
    results = Results.load(report / RESULTS)
    tests = [one.name for one in results.tests]
    if (test := test or tests[0]) not in tests:
        raise unknown("test set", test, tests)
    details = Details.load(report / details_file(test))
    for name in set(systems) - set(details.systems):
        raise unknown("system", name, details.systems)
    journal = folder.path / "review" / f"{test}.jsonl"
    journal.parent.mkdir(exist_ok=True)
    try:
        with FileLock(journal.with_name(f".{test}.lock"), timeout=0):
            opened = Review(details, systems or details.systems, journal)
            if not len(opened):
                raise UserError("The tagger found no entity in the test set's source.")
            with ReviewServer(opened, Pair.parse(results.pair), port) as server:
                yield server
    except Timeout:
        raise UserError(f"Another review of {run} is open.") from None
