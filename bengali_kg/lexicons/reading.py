"""From the files of lexicons to their tables."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import table_of
from bengali_kg.lexicons import dictionary, lists
from bengali_kg.lexicons.rows import Row, Unreadable, read_rows


class Kind(NamedTuple):
    header: set[str]  # the columns by which a header is known
    fields: tuple[str, ...]
    read: Callable[[Row, Any], tuple[object, ...]]  # given what the last readable row gave


KINDS = {
    "dictionary": Kind(dictionary.COLUMNS, dictionary.Entry._fields, dictionary.read_entry),
    "thesaurus": Kind({"synonyms"}, lists.Group._fields, lists.read_group),
    "word_list": Kind({"word"}, lists.Listed._fields, lists.read_listed),
}
type Rows = list[tuple[object, ...]]


def read_lexicons(files: Mapping[str, Sequence[str]]) -> dict[str, pa.Table]:
    """A table for each of `KINDS`, given its files, and `rejected_entries`."""
    tables, rejected = {}, []
    for name, kind in KINDS.items():
        parts = [_read(Path(file), name) for file in files[name]]
        tables[name] = table_of([row for good, _ in parts for row in good], "file", "line", *kind.fields)
        rejected += [row for _, bad in parts for row in bad]
    return tables | {"rejected_entries": table_of(rejected, "file", "line", "reason", "text")}


def _read(path: Path, name: str) -> tuple[Rows, Rows]:
    good: Rows = []
    bad: Rows = []
    entry = None
    for row in read_rows(path, KINDS[name].header):
        try:
            entry = KINDS[name].read(row, entry)
            good.append((path.name, row.line, *entry))
        except Unreadable as reason:
            bad.append((path.name, row.line, str(reason), "\t".join(row.cells)))
    if len(good) < len(bad):
        [(reason_given, count)] = Counter(row[2] for row in bad).most_common(1)
        line = next(row[1] for row in bad if row[2] == reason_given)
        raise UserError(
            f"{path} can't be read as a {name.replace('_', ' ')}. {count:,} of its {len(good) + len(bad):,} rows, such "
            f"as row {line}, have this fault: {reason_given}."
        )
    if not good:
        raise UserError(f"{path} has no rows.")
    return good, bad
