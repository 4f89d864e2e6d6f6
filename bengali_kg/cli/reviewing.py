"""What the commands of `bengali-kg review` do."""

from datetime import UTC, datetime
from pathlib import Path

from bengali_kg.base.errors import SHOWN, UserError
from bengali_kg.cli.output import plain_console, plain_table
from bengali_kg.editing.edits import Kind
from bengali_kg.editing.log import set_aside
from bengali_kg.editing.verdicts import Verdict
from bengali_kg.pipeline.spreading import spread_verdicts
from bengali_kg.review.batch import ASSETS, Batch, sheet_rows
from bengali_kg.review.cells import CellReader
from bengali_kg.review.news import Signature
from bengali_kg.review.recording import Receipt, Review
from bengali_kg.review.repairs import repairs
from bengali_kg.review.sheets import read_sheet
from bengali_kg.review.status import standing, status
from bengali_kg.review.synsets import Wordnet
from bengali_kg.review.verdicts import Said, read_verdicts
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import connect, holds_sample
from bengali_kg.wordnet.sample import SAMPLE_NOTICE


def export(warehouse: Warehouse, file: Path, batch: Batch) -> None:
    from bengali_kg.review.writing import write_sheet

    store = warehouse.store()
    current = store.current()
    current.one(ASSETS.get(batch.kind, "synsets"))
    with connect(store) as connection:
        rows = sheet_rows(Wordnet(connection), Review(store), batch)
    if not rows:
        raise UserError("Nothing in this batch awaits review, so no sheet was written.")
    sample = holds_sample(current)
    write_sheet(file, [row | {"data": "model-written sample"} for row in rows] if sample else rows)
    _say(f"Wrote {len(rows):,} rows to {file}.", *[SAMPLE_NOTICE] * sample)


def import_sheet(warehouse: Warehouse, file: Path, reviewer: str, adjudicates: bool, revise: bool) -> None:
    review, sheet = Review(warehouse.store()), read_sheet(file)
    with connect(review.store) as connection:
        rows = read_verdicts(CellReader(Wordnet(connection), review.settlement, review.language), sheet.rows)
    saved = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    receipt = review.record(rows, Signature(reviewer, adjudicates, file.name, saved), revise)
    if blank := len(sheet.rows) - len({row.place for row in rows}):
        _say(f"Rows without a verdict: {blank:,}.")
    if unread := [*sheet.unread, *(f"{name} in {row.place.lower()}" for row in rows for name in row.unused)]:
        _say(f"Not imported, as no part of a verdict: {_some(unread)}.")
    _acknowledge(review, len(rows), receipt)


def accept_inverses(warehouse: Warehouse, reviewer: str) -> None:
    review = Review(warehouse.store())
    with connect(review.store) as connection:
        reader = CellReader(Wordnet(connection), review.settlement, review.language)
    rows = [
        Said(evidence, Verdict(edit, "accept", tuple(reader.seen(synset_id, {}) for synset_id in edit.synset_ids())))
        for edit, evidence, *_ in repairs(review.settlement, suggested=[])
        if edit.kind == Kind.ADD_INVERSE
    ]
    _acknowledge(review, len(rows), review.record(rows, Signature(reviewer), revise=True))


def print_status(warehouse: Warehouse) -> None:
    review, console = Review(warehouse.store()), plain_console()
    with connect(review.store) as connection:
        listings = status(Wordnet(connection), review)
    console.print(standing(review.settlement), *[SAMPLE_NOTICE] * holds_sample(review.store.current()))
    for title, header, rows in listings:
        if rows:
            console.print(f"\n{title}", style="bold")
            cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
            console.print(plain_table(header, cells))


def withdraw(warehouse: Warehouse, keys: list[str]) -> None:
    review = Review(warehouse.store())
    _announce(review, f"Withdrew {review.withdraw(keys):,} verdicts.")


def merge(warehouse: Warehouse, logs: list[Path]) -> None:
    review = Review(warehouse.store())
    new = review.merge([Store(path).decisions_log if path.is_dir() else path for path in logs])
    _announce(review, f"Merged {new:,} new entries.")


def set_damaged_aside(warehouse: Warehouse) -> None:
    store = warehouse.store()
    aside = store.decisions_log.with_suffix(".damaged")
    with store.lock:
        bad = set_aside(store.decisions_log, aside)
    if bad:
        _announce(Review(store), f"Moved {len(bad):,} lines to {aside}.")
        _say(
            "To have them count, mend that file and give it to `bengali-kg review merge`, or import their sheets again."
        )
    else:
        _say("No line of the log is damaged.")


def _acknowledge(review: Review, read: int, receipt: Receipt) -> None:
    if receipt.outdated:
        places = _some(receipt.outdated)
        _say(f"Left as it is, since that verdict has been revised in between: {places}. --revise goes back to it.")
    withdrawn = f" Withdrew {receipt.withdrawn:,}." if receipt.withdrawn else ""
    done = f"Read {read:,} verdicts, of which {receipt.new:,} are new or revised.{withdrawn}"
    _announce(review, done, has_changed=bool(receipt.new or receipt.withdrawn))
    if receipt.new or receipt.withdrawn:
        _say(f"To take these back: bengali-kg review withdraw {receipt.batch}")


def _announce(review: Review, done: str, has_changed: bool = True) -> None:
    """To the user, and to all that shows the log."""
    _say(done, standing(review.settlement))
    if has_changed:
        spread_verdicts(review, done, _warn)


def _some(items: list[str]) -> str:
    return "; ".join(items[:SHOWN]) + (f" and {len(items) - SHOWN:,} more" if items[SHOWN:] else "")


def _say(*parts: str) -> None:
    plain_console().print(*parts, soft_wrap=True)


def _warn(warning: str) -> None:
    plain_console(stderr=True).print(warning, soft_wrap=True)
