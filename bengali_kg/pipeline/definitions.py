"""The code location that `bengali-kg ui` and `dg dev` load."""

import dagster as dg

from bengali_kg.pipeline.materialising import ASSETS
from bengali_kg.pipeline.resources import run_resource
from bengali_kg.pipeline.run import Reporter
from bengali_kg.pipeline.schedule import schedules
from bengali_kg.pipeline.search import search
from bengali_kg.pipeline.tasks import PROPOSALS
from bengali_kg.warehouse.api import Warehouse

JOB = dg.define_asset_job("build", description="Materialise every asset, computing only what has changed.")
PROPOSE = dg.define_asset_job(
    "propose",
    dg.AssetSelection.assets(*PROPOSALS).upstream().required_multi_asset_neighbors(),
    description="Only the proposed words, links and moves. It trains no embedding, and measures nothing.",
)


def definitions(warehouse: Warehouse, reporter: Reporter | None = None, **unrecorded: object) -> dg.Definitions:
    return dg.Definitions(
        assets=ASSETS,
        jobs=[JOB, PROPOSE, search],
        resources={"settings": run_resource(warehouse, reporter, **unrecorded)},
        # A process for each step would cost 2 s each time. Steps spread their own tasks over the cores.
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    warehouse = Warehouse()
    return dg.Definitions.merge(definitions(warehouse), dg.Definitions(schedules=schedules(warehouse, JOB.name)))
