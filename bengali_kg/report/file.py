"""`report.html` in the warehouse: a copy of the last report, under a name that stays the same."""

from bengali_kg.base.files import replace_text
from bengali_kg.report import REPORT
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.store import DECISIONS, Store

OUT_OF_DATE = """<body>
<p class="notice" role="alert"><strong>This report is out of date.</strong> Results or verdicts have changed since
it was written. <code>bengali-kg run</code> renews it.</p>"""


def current_report(store: Store) -> Artifact | None:
    """One that does not say which verdicts it saw can be trusted only while there are none."""
    has_verdicts = store.decisions_log.exists()
    return next((made for made in store.current().all("report") if DECISIONS in made.inputs or not has_verdicts), None)


def refresh_report(store: Store) -> None:
    """Copy the current report or, if there is none, have the old copy say so."""
    path = store.root / REPORT
    shown = path.read_text("utf-8", errors="replace") if path.exists() else ""
    if report := current_report(store):
        page = (store.folder(report) / REPORT).read_text("utf-8")
    else:
        page = shown if OUT_OF_DATE in shown else shown.replace("<body>", OUT_OF_DATE, 1)
    if page != shown:
        replace_text(path, page)
