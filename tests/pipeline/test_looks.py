import dagster as dg
import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.pipeline.definitions import JOB, definitions
from bengali_kg.pipeline.instance import open_instance
from bengali_kg.pipeline.launch import _with_inputs, materialise
from tests.helpers import Recorder


def files_with_the_secret(warehouse):
    return [path.name for path in warehouse.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]


@pytest.mark.parametrize("started_from", ["command line", "Launchpad"])
@pytest.mark.parametrize("answer", [200, 404])
def test_a_urls_secrets_are_in_the_owners_settings_and_nowhere_else(built, host, started_from, answer):
    source = host.url.replace("://", "://me:s3cret/s3cret@") + "&token=s3cret"
    host.faults = [] if answer == 200 else [answer]
    if started_from == "Launchpad":
        with open_instance(built) as instance:
            config = {"resources": {"settings": {"config": {"source": source, "remember_source": True}}}}
            job = definitions(Warehouse(built)).resolve_job_def(JOB.name)
            assert job.execute_in_process(
                config, instance, raise_on_error=False, asset_selection=_with_inputs(["source"])
            )
    elif answer == 200:
        materialise(Warehouse(built), ["source"], {"source": source}, Recorder())
    else:
        with pytest.raises(UserError, match="404"):
            materialise(Warehouse(built), ["source"], {"source": source}, Recorder())
    assert answer in host.answers
    assert files_with_the_secret(built) == ["settings.toml"] * (answer == 200)
    assert (built / "settings.toml").stat().st_mode & 0o777 == 0o600


def test_settings_that_others_could_read_are_closed_to_them(built):
    (built / "settings.toml").chmod(0o644)
    materialise(Warehouse(built), ["source"], {}, Recorder())
    assert (built / "settings.toml").stat().st_mode & 0o777 == 0o600


def test_a_look_that_fails_shows_as_a_failed_check_until_one_succeeds(built, host):
    def look():
        materialise(Warehouse(built), ["triples"], {"source": host.url}, Recorder())
        with open_instance(built) as instance:
            check = dg.AssetCheckKey(dg.AssetKey("source"), "source_reachable")
            return instance.get_latest_asset_check_evaluation_record(check).evaluation

    assert look().passed
    (built / ".last_look.json").write_text('{"time": "2099-02-03T04:05:06+00:00"}')
    for _ in range(2):
        host.faults = [403]
        failed = look()
        assert not failed.passed
        assert "403 Forbidden. The last good look was on 2099-02-03 at 04:05 UTC" in failed.description
    assert look().passed
