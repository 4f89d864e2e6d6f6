"""The wordnet with its accepted links, in pyiwn's layout."""

from pathlib import Path

import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replace_text
from bengali_kg.base.relational import query
from bengali_kg.wordnet.release import RELATION_FILE, REVIEWED_FILE


def write_iwn(folder: Path, source: pa.Table, rejected_rows: pa.Table, synsets: pa.Table, edges: pa.Table) -> None:
    """`edges` has the release's own, the foreign ones among them, and those marked `reviewed`."""
    if folder.exists() and any(folder.glob("[!.]*")) and not (folder / REVIEWED_FILE).exists():
        raise UserError(f"{folder} is not empty, and is not an earlier export. Choose a new folder.")
    # pyiwn keeps only one file of each relation, so each gets just one, named after its commonest part of speech.
    files = query(
        """
        SELECT file, list(text ORDER BY line) FROM (
            SELECT file, line, text FROM source ANTI JOIN rejected_rows USING (file, line) WHERE file LIKE 'synsets/%'
            UNION ALL
            SELECT $reviewed, row_number() OVER (ORDER BY head_id, relation, tail_id),
                concat_ws(chr(9), head_id, relation, tail_id)
            FROM edges WHERE reviewed
            UNION ALL
            SELECT 'synset_relations/' || relation || '.'
                    || coalesce(mode(any_value(pos)) OVER (PARTITION BY relation), 'noun'),
                head_id, head_id || chr(9) || string_agg(tail_id, ',' ORDER BY tail_id)
            FROM edges LEFT JOIN synsets ON synset_id = head_id GROUP BY relation, head_id
        ) GROUP BY file
        """,
        {"reviewed": REVIEWED_FILE},
        source=source,
        rejected_rows=rejected_rows,
        synsets=synsets,
        edges=edges,
    )
    lines: dict[str, list[str]] = {REVIEWED_FILE: []} | dict(zip(*files.to_pydict().values(), strict=True))
    others = {path.name for path in folder.glob("synsets/all.*")} - {Path(name).name for name in lines}
    if others:
        raise UserError(f"{folder} holds an export of another language ({min(others)}). Choose a new folder.")
    for name, texts in lines.items():
        replace_text(folder / name, "".join(f"{text}\n" for text in texts))
    for path in folder.glob("synset_relations/*"):
        if (name := path.relative_to(folder).as_posix()) not in lines and RELATION_FILE.fullmatch(name):
            path.unlink()
