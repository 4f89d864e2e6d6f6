"""Letting all that shows the log of verdicts know that it has changed."""

from collections.abc import Callable
from contextlib import suppress

from bengali_kg.base.errors import UserError
from bengali_kg.report.file import refresh_report
from bengali_kg.review.recording import Review
from bengali_kg.warehouse.catalogue import refresh_catalogue
from bengali_kg.warehouse.settled import settled_folder


def spread_verdicts(review: Review, description: str, warn: Callable[[str], None]) -> None:
    from bengali_kg.pipeline.announcing import announce_decisions

    with review.store.lock:
        settled_folder(review.store, review.settlement)
    refresh_catalogue(review.store, warn)
    refresh_report(review.store)
    with suppress(UserError):  # the verdicts are safe, and the next run tells Dagster of them
        announce_decisions(review.store, description)
