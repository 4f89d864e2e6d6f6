"""What the UI and the warehouse show after partial runs, failed runs and imports."""

import dagster as dg
import pytest
from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
from dagster._core.loader import LoadingContextForTest

from bengali_kg import Warehouse
from bengali_kg.pipeline.definitions import JOB, definitions
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.launch import _with_inputs
from bengali_kg.pipeline.launchpad import in_launchpad_terms
from bengali_kg.settings.layers import load_settings
from tests.helpers import QUICK, build_all, computed, edit, query, run_steps

RESULTS = ("evaluation_summary", "suggestions", "folds", "synsets", "releases", "metric_history")


def launch(warehouse, selection, **settings):
    """As the Launchpad does, which takes just the assets that are selected. Returns the messages of its failures."""
    keys = [dg.AssetKey(key) if isinstance(key, str) else key for key in selection]
    with open_instance(warehouse) as instance:
        job = definitions(Warehouse(warehouse)).resolve_job_def(JOB.name)
        config = {"resources": {"settings": {"config": settings}}}
        result = job.execute_in_process(config, instance, raise_on_error=False, asset_selection=keys or None)
    failures = [event.step_failure_data.user_failure_data.description for event in result.get_step_failure_events()]
    assert result.success != bool(failures)
    return failures


def stale(warehouse):
    graph = definitions(Warehouse(warehouse)).resolve_asset_graph()
    with open_instance(warehouse) as instance:
        resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
        return {key.path[0] for key in graph.get_all_asset_keys() if resolver.get_status(key) != StaleStatus.FRESH}


def shown(warehouse):
    return [query(warehouse, f"FROM {view} ORDER BY ALL") for view in RESULTS], (warehouse / "report.html").read_text()


def test_dependencies_are_what_a_function_reads():
    graph = definitions(Warehouse()).resolve_asset_graph()

    def parents(name):
        return {key.path[0] for key in graph.get(dg.AssetKey(name)).parent_keys}

    assert parents("leakage") == {"base_senses", "base_edges", "triples", "folds", "edge_folds", "training_edges"}
    assert parents("suggestions") == {
        *("ranker", "profiles", "decisions", "synsets", "edges", "foreign_edges", "base_synsets", "base_edges"),
        *("parallel_synsets", "ontology", "dictionary", "encodings"),
    }


def test_an_import_puts_out_of_date_what_reads_decisions_and_one_run_renews_that_alone(complete, decide, command):
    assert stale(complete) == set()
    decide("a", (900044, 900040, "accept"))
    assert stale(complete) == {"suggestions", "runners_up", "word_suggestions", "report"}
    assert "This report is out of date" in (complete / "report.html").read_text()
    assert "from before the last verdicts" in command("suggest", "গরু")
    assert launch(complete, ["suggestions", "runners_up", "word_suggestions", "report"]) == []
    assert stale(complete) == set()
    assert "out of date" not in (complete / "report.html").read_text()
    assert "from before" not in command("suggest", "গরু")


def test_runs_that_fail_leave_the_last_results_in_view_and_on_disk(complete):
    before, models = shown(complete), set(complete.glob("artifacts/model/*"))
    for seed in (1, 2, 3):
        failures = launch(complete, _with_inputs(["hole"]), split_seed=seed, learning_rate=1e30)
        assert failures == ["Training hole diverged. Lower learning_rate."]
    assert shown(complete) == before
    assert models <= set(complete.glob("artifacts/model/*"))
    assert stale(complete) == set()


def test_a_run_that_fails_on_a_new_release_keeps_its_folds_for_the_next_try(built, sample_copy):
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
    before = query(built, "FROM evaluation_summary")
    with pytest.raises(Exception, match="diverged"):
        build_all(built, **QUICK, source=str(sample_copy), hole={"learning_rate": 1e30}, workers=1)
    assert (query(built, "FROM evaluation_summary"), len(query(built, "FROM releases"))) == (before, 1)
    assert not computed(build_all(built, **QUICK))
    assert computed(build_all(built, **QUICK, source=str(sample_copy)))["model"] == 18 - 6
    assert query(built, "SELECT release, count(*) FROM runs GROUP BY ALL ORDER BY ALL") == [(1, 18), (2, 18)]


def test_the_report_says_so_when_a_partial_run_has_left_it_behind(complete):
    run_steps(complete, "model", "ranks", "metrics", "evaluation_summary", models=["hole"], epochs=1, dim=8)
    assert (complete / "report.html").read_text().count("This report is out of date") == 1


@pytest.mark.parametrize("remember", [False, True])
def test_a_launchpad_source_is_kept_only_if_it_is_asked_to_be(built, sample_copy, remember):
    assert launch(built, _with_inputs(["source"]), source=str(sample_copy), remember_source=remember) == []
    assert load_settings(built, {}).source == (str(sample_copy) if remember else "sample")


def test_the_source_of_a_run_that_fails_is_not_kept(built, sample_copy):
    settings = QUICK | {"source": str(sample_copy), "remember_source": True, "learning_rate": 1e30}
    assert launch(built, _with_inputs(["hole"]), **settings)
    assert load_settings(built, {}).source == "sample"


@pytest.mark.parametrize(
    ("asset", "setting", "cause"),
    [
        ("complex", {"split_seed": 5}, "split_seed or test_size would change folds"),
        ("complex", {"source": "nowhere"}, "source would change source"),
        ("ranks", {"epochs": 2}, "would change the models"),
        ("complex", {"recipe": "tunned"}, "There is no recipe 'tunned'"),
    ],
)
def test_a_setting_that_a_run_cant_honour_fails_its_step_by_name(built, asset, setting, cause):
    [failure] = launch(built, [asset], **QUICK | setting)
    assert cause in failure


def test_a_model_that_is_retrained_alone_says_how_to_score_it(built):
    assert launch(built, ["complex"], **QUICK, split_seed=0, seed=1) == []
    with open_instance(built) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("complex"))
        log = [entry.message for entry in instance.all_logs(event.run_id)]
    assert "Materialise ranks" in event.asset_materialization.metadata["results"].value
    assert "model: 0 from the cache, 6 to compute." in log


def test_a_message_is_in_the_launchpads_terms():
    said = in_launchpad_terms("Use --device cpu, or --accept-release. Give --source a folder, or another --warehouse.")
    assert said == "Use device: cpu, or accept_release: true. Give the setting source a folder, or another --warehouse."
