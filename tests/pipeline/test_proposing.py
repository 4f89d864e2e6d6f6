import dagster as dg

from bengali_kg.pipeline.definitions import PROPOSE
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.materialising import ASSETS
from bengali_kg.pipeline.retention import forget_old_runs
from tests.helpers import bengali_kg, query


def test_proposing_fits_two_rankers_and_gives_what_a_whole_run_gives(tmp_path, default_run):
    result = bengali_kg("propose", "--warehouse", tmp_path)
    assert (result.stderr, "review serve" in result.stdout) == ("", True)
    assert query(tmp_path, "SELECT model, fold FROM runs ORDER BY ALL") == [("ranker", 0), ("word_ranker", 0)]
    for view in ("word_suggestions", "suggestions", "moves"):
        assert query(tmp_path, f"FROM {view} ORDER BY ALL") == query(default_run[0], f"FROM {view} ORDER BY ALL")
    with open_instance(tmp_path) as instance:
        assert set(instance.get_asset_keys()) == PROPOSE.selection.resolve(ASSETS)


def test_old_runs_are_forgotten_unless_the_ui_shows_an_asset_from_them(tmp_path):
    often, once = (dg.asset(name=name)(lambda: dg.MaterializeResult()) for name in ("often", "once"))
    with open_instance(tmp_path) as instance:
        first, second, *last = (dg.materialize([own], instance=instance).run_id for own in (once, often, often, often))
        assert forget_old_runs(instance, kept=2) > 0
        assert set(instance.get_run_ids()) == {first, *last}
        assert not list(tmp_path.rglob(f"{second}*"))
        assert instance.get_latest_materialization_event(dg.AssetKey("once"))
