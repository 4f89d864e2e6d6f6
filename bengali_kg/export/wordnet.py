"""Gathering what an export of the wordnet needs. Each function returns a line that says what it did."""

from pathlib import Path

from bengali_kg.editing.rows import accepted_link_rows
from bengali_kg.export.changes import write_changes
from bengali_kg.export.iwn import write_iwn
from bengali_kg.export.lmf import write_lmf
from bengali_kg.review.status import standing
from bengali_kg.warehouse.parquet import read_table
from bengali_kg.warehouse.settled import read_settlement
from bengali_kg.warehouse.store import Store
from bengali_kg.wordnet.lmf.elements import ACCEPTED
from bengali_kg.wordnet.relations import forward_link


def export_iwn(store: Store, folder: Path) -> str:
    current = store.current()
    source, settlement = current.one("source"), read_settlement(store)
    lines, rejected = read_table(store, source), read_table(store, current.one("rejected_rows"))
    write_iwn(folder, source.facts["language"], settlement, lines, rejected)
    return f"Wrote {folder}, with {write_changes(folder, source, settlement).name}. {standing(settlement)}"


def export_lmf(store: Store, folder: Path) -> str:
    current = store.current()
    current.one("edges")
    source, settlement = current.one("source"), read_settlement(store)
    provenance = {
        forward_link(link["head_id"], link["relation"], link["tail_id"]): {
            "dc:contributor": ", ".join(link["reviewers"]),
            "dc:date": link["time"].date().isoformat(),
            "dc:source": ACCEPTED,
            **({"note": link["note"]} if link["note"] else {}),
        }
        for link in accepted_link_rows(settlement)
    }
    if "lexicon" in source.facts:
        from bengali_kg.export.lexicon import write_lexicon

        paths = write_lexicon(folder, read_table(store, source), settlement.release, settlement.wordnet, provenance)
    else:
        paths = write_lmf(folder, source, settlement.base, settlement.wordnet, provenance)
    paths.append(write_changes(folder, source, settlement))
    return f"Wrote {', '.join(path.name for path in paths)} in {folder}. {standing(settlement)}"
