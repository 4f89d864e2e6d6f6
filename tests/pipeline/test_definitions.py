import subprocess

import dagster as dg
import pyarrow as pa
import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.embedding.recipes import MODELS
from bengali_kg.evaluation.folds import hold_out
from bengali_kg.pipeline.definitions import JOB
from bengali_kg.pipeline.definitions import defs as load_definitions
from bengali_kg.pipeline.instance import CHECKOUT, PACKAGED, dagster_home, open_instance
from bengali_kg.pipeline.launch import materialise
from bengali_kg.pipeline.metadata import _markdown_table
from bengali_kg.warehouse.tables import TABLES
from tests.helpers import COMMAND, QUICK, Recorder, wait_for

defs = load_definitions()


def latest(instance, name):
    return instance.get_latest_materialization_event(dg.AssetKey(name)).asset_materialization


def test_every_asset_is_described_and_needs_no_config():
    dg.Definitions.validate_loadable(defs)
    specs = defs.resolve_all_asset_specs()
    others = (
        "decisions",
        "split",
        "profiles",
        "encodings",
        "link_scorer",
        "ranker",
        "report",
        "clues",
        "word_ranker",
        "word_leads",
    )
    assert {spec.key.to_user_string() for spec in specs} == {*TABLES, *MODELS, *others} - {"trials"}
    assert all(spec.description and spec.code_version and spec.group_name != "default" for spec in specs)
    assert dg.validate_run_config(defs.resolve_job_def(JOB.name), {})


def test_launchpad_config_is_typed():
    with pytest.raises(dg.DagsterInvalidConfigError):
        dg.validate_run_config(defs.resolve_job_def(JOB.name), {"resources": {"settings": {"config": {"dim": "a"}}}})


def test_the_checkouts_instance_is_the_packaged_one():
    assert dagster_home(CHECKOUT / "warehouse") == CHECKOUT / "dagster_home"
    assert (CHECKOUT / "dagster_home/dagster.yaml").read_bytes() == PACKAGED.read_bytes()


def test_a_command_line_run_is_in_the_history_with_its_metadata(default_run):
    with open_instance(default_run[0]) as instance:
        assert instance.get_runs()[-1].is_success
        assert not instance.telemetry_enabled
        triples = latest(instance, "triples").metadata
        assert triples["dagster/row_count"].value == len(Warehouse(default_run[0]).sql("FROM triples"))
        assert triples["preview"].value.startswith("| head | relation | tail |")
        assert "model-written" in triples["data"].value
        assert "image/png" in latest(instance, "hole").metadata["loss curves"].value
        results = latest(instance, "evaluation_summary").metadata["results"].records
        assert ("paper", "complex") in {(row.data["protocol"], row.data["model"]) for row in results}
        assert " is a kind of মাছ" in str(latest(instance, "suggestions").metadata["preview"].records)


def test_a_data_version_changes_with_the_content_alone(built):
    versions = []
    for change in ({}, {"split_seed": 1}):
        materialise(Warehouse(built), ["folds"], QUICK | change, Recorder())
        with open_instance(built) as instance:
            versions.append([latest(instance, name).tags["dagster/data_version"] for name in ("triples", "folds")])
    assert [before == after for before, after in zip(*versions, strict=True)] == [True, False]


def test_a_failed_check_is_recorded_and_blocks_what_follows(tmp_path, monkeypatch):
    def overlapping(triples, size, seed):
        tables = hold_out(triples, size, seed)
        leaked = tables["folds"][:1].drop_columns("fold")
        return tables | {"validation": pa.concat_tables([tables["validation"], leaked])}

    monkeypatch.setattr("bengali_kg.pipeline.assets.graph.hold_out", overlapping)
    with pytest.raises(UserError, match="folds_disjoint"):
        materialise(Warehouse(tmp_path), ["hole"], QUICK, Recorder())
    assert Warehouse(tmp_path).sql("FROM folds").empty
    assert Warehouse(tmp_path).sql("FROM runs").empty
    with open_instance(tmp_path) as instance:
        check = dg.AssetCheckKey(dg.AssetKey("folds"), "folds_disjoint")
        assert not instance.get_latest_asset_check_evaluation_record(check).evaluation.passed


def test_a_killed_run_is_marked_failed_and_a_living_one_is_not(built):
    command = [*COMMAND, "run", "--warehouse", built, "--set", "epochs=100000", "--select", "hole"]
    with subprocess.Popen(command) as process, open_instance(built) as instance:
        try:
            wait_for(lambda: instance.get_latest_materialization_event(dg.AssetKey("folds")), process)
            with open_instance(built):
                assert not instance.get_runs()[0].is_finished
        finally:
            process.kill()
    with open_instance(built) as instance:
        assert instance.get_runs()[0].is_failure


def test_a_path_that_dagster_would_misread_is_refused(tmp_path):
    with pytest.raises(UserError, match="another --warehouse"):
        dagster_home(tmp_path / "results [1]")


def test_a_wordnets_text_stays_text_in_previews():
    assert _markdown_table(["a"], [["![x](y) | <b>\n"]]).endswith(r"| \!\[x\](y) \| \<b\> |")
