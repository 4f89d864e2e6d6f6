import shutil

import pytest

from bengali_kg import UserError
from bengali_kg.warehouse.checks import CheckFailed
from tests.helpers import QUICK, build_all, computed, edit, new_run, pack, query, run_steps, write_release

RESULTS = "SELECT (SELECT count(*) FROM synsets), (SELECT count(*) FROM evaluation_summary), max(release) FROM releases"


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def test_a_repacked_archive_and_another_languages_update_rebuild_nothing(built, host, sample_copy):
    build_all(built, source=host.url, **QUICK)
    host.body = pack(sample_copy, "zip").read_bytes()
    assert not computed(build_all(built, **QUICK))
    (sample_copy / "synsets/all.tamil").write_text("1\ta\t-\tnoun\n")
    host.body = pack(sample_copy).read_bytes()
    assert not computed(build_all(built, **QUICK))
    assert host.answers.count(200) == 3
    assert query(built, "SELECT release FROM releases") == [(1,)]


@pytest.mark.parametrize("lost", ["artifacts/source", "downloads"])
def test_with_the_host_down_either_copy_is_used(built, host, pauses, lost):
    build_all(built, source=host.url, **QUICK)
    host.stop()
    shutil.rmtree(built / lost)
    [warning] = build_all(built, **QUICK).reporter.warnings
    assert "Using the copy" in warning
    assert query(built, RESULTS) == [(566, 12, 1)]


def test_after_a_bad_release_the_last_good_one_can_still_be_built_on(built, host, sample_copy, pauses):
    run_steps(built, "source", source=host.url)
    (sample_copy / "synsets/all.bengali").unlink()
    host.body = pack(sample_copy).read_bytes()
    with pytest.raises(CheckFailed, match=r"release_readable.*No Bengali synsets"):
        run_steps(built, "source")
    assert not build_all(built, keep_release=True, **QUICK).reporter.warnings
    with pytest.raises(UserError, match="no release from sample to keep"):
        run_steps(built, "source", source="sample", keep_release=True)
    host.stop()
    assert not computed(build_all(built, **QUICK))


@pytest.mark.parametrize(("lost", "known"), [("source", True), ("edges", False)])
def test_changes_that_a_loss_makes_unknown_are_said_to_be(built, sample_copy, lost, known):
    shutil.rmtree(built / "artifacts" / lost)
    append(sample_copy / "synset_relations/hyponymy.noun", "900009\t900010\n")
    run = run_steps(built, "source", source=str(sample_copy))
    assert (len(query(built, "FROM changes")), len(run.reporter.warnings)) == (known, not known)


def test_with_the_folder_gone_the_warehouses_copy_is_used(built, sample_copy):
    build_all(built, source=str(sample_copy), **QUICK)
    shutil.rmtree(sample_copy)
    [warning] = build_all(built, **QUICK).reporter.warnings
    assert "no source at" in warning
    assert query(built, RESULTS) == [(566, 12, 1)]


def test_an_update_confirms_a_suggestion_and_its_changes_outlast_later_runs(complete, sample_copy):
    assert query(complete, "FROM changes") == []
    append(sample_copy / "synset_relations/hyponymy.noun", "900009\t900010\n")
    for _ in range(2):
        run_steps(complete, "source", source=str(sample_copy))
        assert query(complete, "SELECT kind, change, head_id, relation, tail_id FROM changes") == [
            ("edge", "added", 900009, "hyponymy", 900010),
            ("suggestion", "confirmed", 900010, "hypernymy", 900009),
        ]
        shutil.rmtree(complete / "artifacts/changes")
    assert query(complete, "FROM suggestions") == query(complete, "FROM metrics") == []
    assert query(complete, "SELECT DISTINCT release FROM suggestion_history") == [(1,)]


def test_each_release_keeps_its_metrics_and_changes_also_when_one_returns(built, sample_copy):
    [first] = query(built, "SELECT mrr FROM evaluation_summary WHERE protocol = 'paper' AND model = 'hole'")
    edit(sample_copy / "synsets/all.bengali", "সত্তা\t", "সত্তা,বিদ্যমানতা\t")
    build_all(built, source=str(sample_copy), **QUICK)
    build_all(built, source="sample", **QUICK)
    trend = query(built, "SELECT mrr FROM metric_history WHERE protocol = 'paper' AND model = 'hole' ORDER BY release")
    assert trend[0] == trend[2] == first != trend[1]
    words = "SELECT release, change, word FROM change_history WHERE kind = 'word' ORDER BY ALL"
    assert query(built, words) == [(2, "added", "বিদ্যমানতা"), (3, "removed", "বিদ্যমানতা")]


def test_another_split_loses_no_metrics_of_the_release(built):
    build_all(built, **QUICK, split_seed=1)
    assert query(built, "SELECT split_seed, count(*) FROM metric_history GROUP BY 1 ORDER BY 1") == [(0, 12), (1, 12)]


def halved(release):
    lines = (release / "synsets/all.bengali").read_bytes().splitlines(keepends=True)
    (release / "synsets/all.bengali").write_bytes(b"".join(lines[:280]))


@pytest.mark.parametrize(
    ("spoil", "message", "acceptable"),
    [
        (lambda release: (release / "synsets/all.bengali").write_text(""), "release_readable.*is empty", False),
        (lambda release: append(release / "synsets/all.bengali", "x\n" * 600), "600 of the 1,166 lines", True),
        (lambda release: append(release / "synset_relations/similar.adjective", "x\n" * 5000), "5,000 of", True),
        (halved, "release_complete.*synsets from 566 to 280.*--accept-release", True),
        (lambda release: (release / "synset_relations/hypernymy.noun").unlink(), "edges from 1,680", True),
    ],
    ids=["empty", "unreadable synsets", "unreadable relations", "halved", "a relation lost"],
)
def test_a_bad_release_is_held_back_until_it_is_accepted(built, sample_copy, spoil, message, acceptable):
    run_steps(built, "source", source=str(sample_copy))
    spoil(sample_copy)
    for _ in range(2):
        with pytest.raises(CheckFailed, match=message):
            run_steps(built, "source", accept_release=not acceptable)
        assert query(built, RESULTS) == [(566, 12, 1)]
    if acceptable:
        run_steps(built, "source", accept_release=True)
        run_steps(built, "source")
        assert query(built, "SELECT accepted_despite IS NOT NULL FROM releases") == [(False,), (True,)]


def test_untranslated_synsets_are_no_fault_and_anything_may_follow_the_sample(built, tmp_path):
    synsets = "1\ta\t-\tnoun\n2\tb\t-\tnoun\n" + "".join(f"{i}\tnull\tnull\tnoun\n" for i in range(3, 50))
    run_steps(built, "source", source=str(write_release(tmp_path / "r", synsets, hypernymy_noun="1\t2")))
    assert query(built, RESULTS) == [(2, 0, 2)]
    assert query(built, "FROM changes") == []


def test_acceptance_is_never_a_lasting_setting(tmp_path):
    (tmp_path / "settings.toml").write_text("accept_release = true")
    with pytest.raises(UserError, match="for one run"):
        run_steps(tmp_path, "source")


def test_a_url_that_differs_only_in_its_query_must_work_before_it_is_remembered(built, host):
    run_steps(built, "source", source=host.url)
    host.faults = [404]
    with pytest.raises(UserError, match="404"):
        run_steps(built, "source", source=host.url + "&token=expired")
    with pytest.raises(UserError, match="no release"):
        run_steps(built, "source", source=host.url + "&token=untried", keep_release=True)
    assert new_run(built).settings.source == host.url
