"""The triples and the folds as `head TAB relation TAB tail`, which PyKEEN and DGL-KE read."""

from pathlib import Path

import duckdb

from bengali_kg.base.errors import UserError
from bengali_kg.base.files import replacing
from bengali_kg.base.relational import table_of
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import connect
from bengali_kg.wordnet.spelling import usual_spellings

# The columns, and the views of what a fold may learn from, of its validation set and of its test set.
_PROTOCOLS = {
    PAPER_PROTOCOL: ("head, relation, tail", "triples", "validation", "folds"),
    LEAK_FREE: ("head_id, relation, tail_id", "training_edges WHERE fold = {fold}", "edge_validation", "edge_folds"),
}


def write_tsv(store: Store, folder: Path) -> list[str]:
    """Return the protocols whose folds are built. A fold's three files are disjoint, so early stopping can't leak."""
    current = store.current()
    current.one("triples")
    protocols = [name for name, (*_, tests) in _PROTOCOLS.items() if current.all(tests)]
    if outdated := [name for name in _PROTOCOLS if name not in protocols and (folder / name).exists()]:
        raise UserError(f"{folder / outdated[0]} would not match the triples. Use `bengali-kg run`, or a new folder.")
    files = {"triples.tsv": "FROM triples", "spellings.tsv": "FROM spellings"}
    for protocol in protocols:
        columns, known, validation, tests = _PROTOCOLS[protocol]
        for fold in FOLDS:
            valid, test = f"SELECT {columns} FROM {validation}", f"SELECT {columns} FROM {tests} WHERE fold = {fold}"
            train = f"SELECT {columns} FROM {known.format(fold=fold)} EXCEPT {valid} EXCEPT {test} ORDER BY ALL"
            for name, select in {"train": train, "valid": valid, "test": test}.items():
                files[f"{protocol}/fold_{fold}/{name}.tsv"] = select
    with connect(store) as connection:
        words = connection.sql("SELECT DISTINCT word FROM base_senses ORDER BY word").fetchall()
        spellings = [(spelling, word) for (word,) in words for spelling in usual_spellings(word)]
        connection.register("spellings", table_of(spellings, "spelling", "word"))
        for name, select in files.items():
            with replacing(folder / name) as draft:
                try:
                    connection.sql(select).write_csv(str(draft), sep="\t", header=False)
                except duckdb.Error as error:
                    raise UserError(f"Could not write {folder / name}: {error}") from error
    return protocols
