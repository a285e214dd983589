"""The report as one HTML page that needs no network."""

from neint.languages import Pair
from neint.report import Report, table
from neint.report.plots import colours, score_plots, training_plots
from neint.report.templates import render
from neint.report.verdict import SIGNIFICANT, verdict
from neint.text.sentence import ENTITY_TYPES

_MOST_MISSED_SHOWN = 12


def html_report(report: Report) -> str:
    results = report.results
    sections = [
        {
            "test": test,
            "title": table.title(results, test),
            "verdict": verdict(results, test),
            "metrics": table.shown_metrics(results, test),
            "typed": table.typed_metric(results, test),
            "groups": table.row_groups(results, test),
            "notes": list(table.notes(results, test)),
            "colours": colours(results.of(test)),
            "plots": list(score_plots(results, test)),
            "tables": table.further_tables(results, test),
            "missed": {
                system: missed[:_MOST_MISSED_SHOWN]
                for (name, system), missed in report.missed.items()
                if name == test.name and missed
            },
            "details": details.model_dump(),
        }
        for test, details in zip(results.tests, report.details, strict=True)
    ]
    return render(
        "report.html",
        results=results,
        pair=Pair.parse(results.pair),
        sections=sections,
        training=list(training_plots(results.of(results.tests[0]), report.seconds)),
        table=table,
        types=ENTITY_TYPES,
        significant=SIGNIFICANT,
    )
