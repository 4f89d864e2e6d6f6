import socket
import subprocess
from contextlib import suppress

import dagster as dg
import psutil
import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.pipeline.instance import alive, open_instance
from bengali_kg.pipeline.schedule import schedules
from bengali_kg.settings.layers import remember
from tests.helpers import COMMAND, edit, pack, run_steps, wait_for


def test_the_schedule_is_daily_and_on_unless_the_settings_say_otherwise(tmp_path):
    [daily] = schedules(Warehouse(tmp_path), "build")
    assert (daily.cron_schedule, daily.default_status) == ("0 3 * * *", dg.DefaultScheduleStatus.RUNNING)
    remember(tmp_path, schedule="")
    assert schedules(Warehouse(tmp_path), "build") == []
    remember(tmp_path, schedule="every day")
    with pytest.raises(UserError, match="no cron expression"):
        schedules(Warehouse(tmp_path), "build")


@pytest.mark.parametrize(
    ("last_run", "launched"), [("failed", 1), ("killed", 1), ("never alive", 1), ("starting", 0), ("at work", 0)]
)
def test_a_tick_launches_a_run_unless_the_last_is_still_at_work(tmp_path, monkeypatch, last_run, launched):
    monkeypatch.setattr("bengali_kg.pipeline.instance.GRACE", 600 if last_run in ("starting", "killed") else -1)
    [schedule] = schedules(Warehouse(tmp_path), "build")
    status = dg.DagsterRunStatus.FAILURE if last_run == "failed" else dg.DagsterRunStatus.STARTED
    run = dg.DagsterRun("build", status=status, tags={"dagster/schedule_name": schedule.name})
    with open_instance(tmp_path) as instance, alive(instance, run.run_id if last_run == "at work" else "other"):
        instance.add_run(run)
        if last_run == "killed":
            (tmp_path / "dagster_home/alive" / run.run_id).touch()
        assert len(schedule.evaluate_tick(dg.build_schedule_context(instance)).run_requests) == launched


def test_the_daemon_takes_an_update_in_by_itself(built, host, sample_copy):
    run_steps(built, "source", source=host.url)
    remember(built, schedule="* * * * *")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*COMMAND, "ui", "--port", str(port), "--warehouse", built]
    with subprocess.Popen(command) as ui:
        try:
            edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
            host.body = pack(sample_copy).read_bytes()
            with open_instance(built) as instance:
                wait_for(lambda: instance.get_latest_materialization_event(dg.AssetKey("changes")), ui)
        finally:
            children = psutil.Process(ui.pid).children(recursive=True)
            ui.terminate()
            ui.wait()
            for child in children:  # the run, which Dagster lets finish
                with suppress(psutil.NoSuchProcess):
                    child.kill()
    assert ui.returncode == 0
    with open_instance(built) as instance:
        changes = instance.fetch_materializations(dg.AssetKey("changes"), limit=1, ascending=True).records[0]
        assert "| word | added | 900000 | বিদ্যমানতা |" in changes.asset_materialization.metadata["preview"].value
        assert instance.get_runs()[-1].tags["dagster/schedule_name"] == "update"
