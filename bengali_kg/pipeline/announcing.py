"""Telling Dagster of new verdicts, so that the UI shows what depends on them as out of date."""

import dagster as dg

from bengali_kg.pipeline.assets import STEPS
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.restoring import DATA_VERSION
from bengali_kg.warehouse.store import DECISIONS, Store


def announce_decisions(store: Store, description: str) -> None:
    tags = {
        DATA_VERSION: store.decisions().digest,
        "dagster/data_version_is_user_provided": "true",
        "dagster/code_version": STEPS[DECISIONS].code,
    }
    with open_instance(store.root) as instance:
        instance.report_runless_asset_event(dg.AssetMaterialization(DECISIONS, description, tags=tags))
