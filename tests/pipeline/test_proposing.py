import dagster as dg

from bengali_kg import Warehouse
from bengali_kg.pipeline.definitions import PROPOSE
from bengali_kg.pipeline.instance import dagster_home, open_instance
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


def test_an_instance_that_names_its_own_storage_keeps_it(tmp_path):
    settings = dagster_home(tmp_path) / "dagster.yaml"
    settings.write_text(f"{settings.read_text()}\nstorage:\n  sqlite:\n    base_dir: {tmp_path}/elsewhere\n")
    with open_instance(tmp_path) as instance:
        run_id = dg.materialize([dg.asset(name="one")(lambda: dg.MaterializeResult())], instance=instance).run_id
    assert [path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob(f"{run_id}.db")] == ["elsewhere"]


def test_a_runs_file_changes_as_each_step_starts_so_that_the_ui_can_follow(tmp_path):
    sizes = []

    def note_size(context):
        sizes.append(next(tmp_path.rglob(f"{context.run.run_id}.db")).stat().st_size)
        context.instance.report_engine_event("long " * 10_000, context.run)
        return dg.MaterializeResult()

    with open_instance(tmp_path) as instance:
        dg.materialize([dg.asset(name=name)(note_size) for name in ("one", "two")], instance=instance)
    assert sizes[1] > sizes[0] + 50_000


def test_another_link_scorer_leaves_the_other_methods_results_in_view(complete):
    summaries = Warehouse(complete).store().current().all("evaluation_summary")
    reading = [own.labels["model"] for own in summaries if any("link_scorer" in name for name in own.inputs)]
    assert reading == ["ranker"]
