"""Placing given words with a warehouse's rankers: each may join a synset, or be a new one that is attached to it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from bengali_kg.base.errors import UserError
from bengali_kg.base.relational import query
from bengali_kg.enrichment.links.placing import ATTACHMENTS, attach
from bengali_kg.enrichment.links.texts import Sources
from bengali_kg.enrichment.words.placing import join
from bengali_kg.evaluation.leak_free import WHOLE
from bengali_kg.lexicons.asked import Asked
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.computing import read_value
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.parquet import read_table
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import connect

# Making the profiles takes too long here, so a word is attached by the edited links among the synsets of the base.
_AMONG_THE_BASE = """
    FROM edited_edges SEMI JOIN base_synsets head ON head.synset_id = head_id
    SEMI JOIN base_synsets tail ON tail.synset_id = tail_id
"""
_RANKED = """
    SELECT word, action, relation, synset_id,
        row_number() OVER (PARTITION BY query ORDER BY confidence DESC, action DESC, synset_id) AS rank,
        round(confidence, 4) AS confidence, evidence, pos
    FROM (SELECT 'join' AS action, * FROM joins UNION ALL BY NAME SELECT 'attach' AS action, * FROM attachments)
    JOIN words USING (query) ORDER BY query, rank
"""


def place(store: Store, words: Sequence[Asked], may_join: bool = True) -> pa.Table:
    """Besides the documented columns it has `pos`, which a new synset is given or guessed to have."""
    asked = pa.Table.from_pylist([own._asdict() for own in words], pa.schema(dict.fromkeys(Asked._fields, pa.string())))
    with connect(store) as connection:
        synsets, edges, base_edges = (
            connection.sql(sql).to_arrow_table()
            for sql in ("FROM edited_synsets", "FROM edited_edges", _AMONG_THE_BASE)
        )

    def joins() -> pa.Table:
        if not may_join:
            return ATTACHMENTS.empty_table().drop_columns("pos")
        coefficients = np.array(_current(store, "word_suggestions").facts["coefficients"])
        return join(_read(store, "word_ranker", fold=WHOLE), coefficients, _read(store, "clues"), synsets, edges, asked)

    with ThreadPoolExecutor(1) as beside:
        joining = beside.submit(joins)
        ranker, profiles = _read(store, "ranker", fold=WHOLE), _read(store, "profiles")
        base_synsets, *sources = (
            read_table(store, store.current().one(name)) for name in ("base_synsets", *Sources._fields)
        )
        encodings = _read(store, "encodings")
        attachments = attach(ranker, profiles, Sources(*sources), encodings, base_synsets, base_edges, asked)
        numbered = pa.table({"query": np.arange(len(asked)), "word": asked["word"]})
        return query(_RANKED, joins=joining.result(), attachments=attachments, words=numbered)


def _current(store: Store, name: str, **labels: object) -> Artifact:
    found = store.current().all(name, **labels)
    if not found or found[0].facts.get("code") != STEPS[name].makers[0].code:
        cause = "was made by other code than is now installed" if found else "is missing"
        raise UserError(f"The {name} {cause}, so no new word can be placed. Fit it again: bengali-kg propose")
    return found[0]


def _read(store: Store, name: str, **labels: object) -> Any:
    return read_value(store, _current(store, name, **labels))
