"""Setting the UI back after a run that failed."""

import dagster as dg

from bengali_kg.pipeline.specs import data_version
from bengali_kg.warehouse.store import Store

HELD = "held_back"  # the tag of a materialisation that counts only if its run succeeds
DATA_VERSION = "dagster/data_version"


def restore_assets(instance: dg.DagsterInstance, run_id: str, store: Store) -> None:
    """After a run that failed, the warehouse still shows what it showed before. So must the UI."""
    current = store.current()
    for event in instance.all_logs(run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION):
        if not (held := event.asset_materialization) or HELD not in (held.tags or {}):
            continue
        records = instance.fetch_materializations(held.asset_key, limit=2).records
        if [record.run_id == run_id for record in records] == [True, False]:
            earlier = records[1].asset_materialization
            if (
                earlier
                and (earlier.tags or {}).get(DATA_VERSION) == data_version(current, held.asset_key.path[0]).value
            ):
                description = "As it was before the run that failed."
                instance.report_runless_asset_event(earlier._replace(description=description))
