"""Opening a run, or any translations, for blind human review."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from neint.evaluation.details import Details
from neint.evaluation.human import HumanScores, Review
from neint.evaluation.results import Results
from neint.experiment.folder import RunFolder
from neint.experiment.steps.scores import RESULTS, details_file
from neint.files.given import Lines, as_file, files_among, short_name
from neint.files.lines import StrPath
from neint.files.overwriting import check_outputs
from neint.files.several import Several, as_files
from neint.languages import Pair
from neint.report.evaluating import details_of
from neint.runtime.errors import UserError, unknown
from neint.web.review_server import ReviewServer


class _Material(NamedTuple):
    details: Details
    pair: Pair
    journal: Path


@contextmanager
def review(run: Several, *, port: int = 0, **options: Any) -> Iterator[ReviewServer]:
    """A server for the review page, at `server.url` once `server.serve_forever()` is called.

    `run` is a run's folder, of which `test` and `systems` choose a part. Or it is output files,
    with `source`, `pair`, and optionally `reference`, `ner` and the `verdicts` file to keep.
    `server.review.scores()` gives the results so far.
    """
    material, systems = _material(run, **options)
    journal = material.journal
    journal.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(journal.with_name(f".{journal.stem}.lock"), timeout=0):
            opened = Review(material.details, systems, journal)
            if not len(opened):
                raise UserError("The tagger found no entity in the test set's source.")
            with closing(ReviewServer(opened, material.pair, port)) as server:
                yield server
    except Timeout:
        raise UserError(f"Another review is open on {journal}.") from None


def review_scores(run: Several, **options: Any) -> list[HumanScores]:
    """The results so far, also of a review that is open. The arguments are those of `review`."""
    material, systems = _material(run, **options)
    return Review(material.details, systems, material.journal).scores()


def _material(
    run: Several,
    *,
    test: str | None = None,
    systems: Sequence[str] = (),
    source: Lines | None = None,
    verdicts: StrPath | None = None,
    **options: Any,
) -> tuple[_Material, Sequence[str]]:
    if source is not None:
        material = _of_files(run, as_file(source, "source"), verdicts, options)
    elif len(paths := as_files(run, "run")) == 1 and not Path(paths[0]).is_file():
        material = _of_run(paths[0], test)
        material = material._replace(journal=Path(verdicts or material.journal))
    else:
        raise UserError("Give a run's folder, or output files with --source and --pair.")
    for name in systems:
        if name not in material.details.systems:
            raise unknown("system", name, material.details.systems)
    return material, systems or material.details.systems


def _of_files(
    outputs: Several, source: StrPath, verdicts: StrPath | None, options: dict[str, Any]
) -> _Material:
    details, pair = details_of(outputs, source=source, **options)
    journal = Path(verdicts or Path("runs", "review", f"{short_name(source)}.jsonl"))
    check_outputs([journal], files_among(*as_files(outputs, "output"), source))
    return _Material(details, pair, journal)


def _of_run(run: StrPath, test: str | None) -> _Material:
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
    return _Material(details, Pair.parse(results.pair), folder.path / "review" / f"{test}.jsonl")
