"""`bengali-kg prune`: all that a run sweeps away, and the last generation, old downloads and old runs too."""

from contextlib import suppress

from bengali_kg.base.errors import UserError
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.retention import forget_old_runs
from bengali_kg.settings.layers import load_settings
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.catalogue import refresh_catalogue
from bengali_kg.warehouse.upkeep import remove, sole_use, sweep
from bengali_kg.wordnet.download import DOWNLOADS, other_copies
from bengali_kg.wordnet.parallel import Parallel
from bengali_kg.wordnet.sources import url_of


def prune_warehouse(warehouse: Warehouse) -> None:
    store = warehouse.store()
    with sole_use(store.root, print):
        settings = load_settings(store.root, {})
        sources = [settings.source, *(Parallel.of(setting).source for setting in settings.parallel or [])]
        urls = filter(None, map(url_of, sources))
        freed = sweep(store, keep_previous=False) + remove(other_copies(urls, store.root / DOWNLOADS))
        refresh_catalogue(store, print)
        with suppress(UserError), open_instance(store.root) as instance:  # a full disk must not keep it from its work
            freed += forget_old_runs(instance, kept=1)
    print(f"Freed {freed / 1e6:,.1f} MB. Current results, decisions and history are as they were.")
