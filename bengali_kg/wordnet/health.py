"""Whether a release is fit to replace the last one."""

from collections.abc import Mapping

import pyarrow as pa

from bengali_kg.base.relational import query
from bengali_kg.wordnet.lines import UNTRANSLATED

MOST_LOST = 0.2
SIZES = ("synsets", "words", "edges")


def sizes_of(tables: Mapping[str, pa.Table]) -> dict[str, int]:
    counts = len(tables["synsets"]), len(tables["senses"]["word"].unique()), len(tables["edges"])
    return dict(zip(SIZES, counts, strict=True))


def unreadable(source: pa.Table, rejected_rows: pa.Table) -> str:
    """A sentence, if most lines of the synsets or of the relations were rejected. An untranslated one is no fault."""
    folders = query(
        """
        SELECT split_part(file, '/', 1) AS folder, count(*) AS lines, count(reason) AS bad, mode(reason) AS reason
        FROM source LEFT JOIN rejected_rows USING (file, line) WHERE reason IS DISTINCT FROM $untranslated
        GROUP BY folder HAVING 2 * bad > lines ORDER BY folder
        """,
        {"untranslated": UNTRANSLATED},
        source=source,
        rejected_rows=rejected_rows,
    )
    sentence = "{bad:,} of the {lines:,} lines in {folder}/ can't be read. The commonest fault: {reason}."
    return " ".join(map(sentence.format_map, folders.to_pylist()))


def losses(before: Mapping[str, int], after: Mapping[str, int]) -> str:
    """A sentence, if one of the sizes has fallen by too much."""
    fallen = [name for name in SIZES if after[name] < (1 - MOST_LOST) * before.get(name, 0)]
    parts = ", ".join(f"{name} from {before[name]:,} to {after[name]:,}" for name in fallen)
    return parts and f"It has lost much of the graph: {parts}."
