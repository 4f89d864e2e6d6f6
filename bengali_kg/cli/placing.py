"""`bengali-kg suggest --file`: places for a whole list of words."""

import csv
import json
import sys
from pathlib import Path

from bengali_kg.base.text import for_csv, visible
from bengali_kg.lexicons.asked import read_asked
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.views import connect, holds_sample
from bengali_kg.wordnet.sample import SAMPLE_NOTICE
from bengali_kg.wordnet.wording import reads


def print_places(warehouse: Warehouse, file: Path, output: str) -> None:
    store, asked = warehouse.store(), read_asked(file)

    from bengali_kg.pipeline.placing import place

    found = place(store, asked).drop_columns("pos")
    if output == "json":
        print("[" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in found.to_pylist()) + "]")
    elif output == "csv":
        rows = (map(for_csv, row.values()) for row in found.to_pylist())
        csv.writer(sys.stdout, lineterminator="\n").writerows([found.column_names, *rows])
    else:
        with connect(store) as connection:
            names = dict(connection.execute("SELECT synset_id, words[:3] FROM edited_synsets").fetchall())
        for row in found.to_pylist():
            place_in_words = (
                f"{reads(row['relation']) if row['relation'] else 'joins'} {', '.join(names[row['synset_id']])}"
            )
            line = f"{row['rank']:4}  {row['confidence']:.2f}  {row['action']:6}  {place_in_words} ({row['synset_id']})"
            print(visible(f"\n{row['word']}\n" * (row["rank"] == 1) + f"{line}. {row['evidence']}"))
    if holds_sample(store.current()):
        print(SAMPLE_NOTICE, file=sys.stderr)
