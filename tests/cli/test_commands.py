import csv
import json
import signal
import socket
import subprocess

import pytest
import torch

from bengali_kg import UserError, Warehouse
from tests.helpers import COMMAND, bengali_kg, heed_ctrl_c, wait_for


def test_a_bare_run_prints_the_summary_and_nothing_else(default_run):
    _, result = default_run
    assert result.stderr == ""
    for expected in (
        "566 synsets",
        "0 rejected",
        "leak_free",
        "ranker",
        "inverse_lookup",
        "±",
        "torch on ",
        "model-written",
    ):
        assert expected in result.stdout
    assert "published" not in result.stdout


def test_the_models_beat_the_baselines_on_the_sample(default_run):
    mrr = Warehouse(default_run[0]).sql("FROM evaluation_summary WHERE protocol = 'paper'").set_index("model").mrr
    assert mrr[["distmult", "complex", "hole"]].min() > 0.8 > mrr.inverse_lookup > mrr.popularity


def test_the_summary_is_what_the_ranks_say(default_run):
    warehouse = Warehouse(default_run[0])
    ranks = warehouse.sql("FROM ranks WHERE protocol = 'paper' AND model = ?", ["hole"])
    by_fold = (1 / ranks["rank"]).groupby(ranks.fold).mean()
    [summary] = warehouse.sql("FROM evaluation_summary WHERE protocol = 'paper' AND model = 'hole'").itertuples()
    assert len(ranks) == 2 * len(warehouse.sql("FROM folds"))
    assert (summary.mrr, summary.mrr_std) == pytest.approx((by_fold.mean(), by_fold.std()))


def test_predictions_are_new_and_scored_by_the_model_that_they_name(default_run):
    warehouse = Warehouse(default_run[0])
    best = warehouse.sql("FROM predicted_triples WHERE model = 'complex' AND relation = 'hypernymy'").iloc[0]
    model = warehouse.model("complex", fold=best.fold)
    assert model.score(best["head"], "hypernymy", best["tail"]) == pytest.approx(best.score, abs=1e-4)
    assert warehouse.sql("FROM predicted_triples JOIN triples USING (head, tail)").empty
    assert not warehouse.sql("FROM predicted_triples WHERE relation = 'synonymy'").empty


def test_a_run_with_nothing_to_do_does_not_import_torch(default_run):
    warehouse, first = default_run
    again = bengali_kg("run", "--warehouse", warehouse, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert again.stdout == first.stdout
    assert "dagster" in imported
    assert "torch" not in imported or torch.cuda.is_available()


def test_select_builds_only_what_is_needed_and_a_relative_source_is_remembered(sample_copy, tmp_path):
    with (sample_copy / "synsets/all.bengali").open("a") as file:
        file.write("not a synset\n")
    warehouse = Warehouse(tmp_path / "far/away")
    first = bengali_kg("run", "--source=iwn_data", "--select=synsets", "--warehouse=far/away", cwd=tmp_path)
    assert "1 rejected" in first.stdout
    assert warehouse.sql("FROM triples").empty
    second = bengali_kg("run", "--select=triples", cwd="/", BENGALI_KG_WAREHOUSE=str(warehouse.path))
    assert str(sample_copy) in second.stdout
    assert not warehouse.sql("FROM triples").empty
    assert warehouse.sql("FROM folds").empty


def test_sql_formats_in_an_ascii_locale(default_run):
    query = "SELECT synset_id, words, NULL AS nothing, 'a,\"b' AS text FROM synsets WHERE words[1] = 'সত্তা'"
    table, as_csv, as_json = (
        bengali_kg("sql", query, "--format", output, "--warehouse", default_run[0], LC_ALL="C")
        for output in ("table", "csv", "json")
    )
    assert "সত্তা" in table.stdout
    assert "model-written" in as_json.stderr
    assert json.loads(as_json.stdout) == [{"synset_id": 900000, "words": ["সত্তা"], "nothing": None, "text": 'a,"b'}]
    assert list(csv.reader(as_csv.stdout.splitlines()))[1] == ["900000", "[সত্তা]", "", 'a,"b']


def test_sql_lists_the_views_and_prints_an_empty_result(default_run):
    assert "predicted_triples" in bengali_kg("sql", "--warehouse", default_run[0]).stdout
    assert bengali_kg("sql", "FROM rejected_rows", "--format=json", "--warehouse", default_run[0]).stdout == "[]\n"


@pytest.mark.parametrize("output", ["csv", "json"])
def test_sql_streams_an_endless_result_and_ends_quietly_with_its_reader(default_run, output):
    command = [*COMMAND, "sql", "FROM range(1_000_000_000_000)", "--format", output, "--warehouse", default_run[0]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"1000" in process.stdout.read(100_000)
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_one_ctrl_c_ends_a_query_quietly(default_run, tmp_path, threads):
    endless = "CREATE TABLE t AS SELECT sum(range) FROM range(1_000_000_000_000_000)"
    sql = f"SET threads = {threads}; COPY (SELECT 1) TO '{tmp_path}/begun'; {endless}"
    command = [*COMMAND, "sql", sql, "--warehouse", default_run[0]]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        try:
            wait_for((tmp_path / "begun").exists, process)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, b"")
        finally:
            process.kill()


def test_one_ctrl_c_ends_a_query_whose_reader_has_stalled(default_run):
    command = [*COMMAND, "sql", "FROM range(1_000_000_000_000)", "--format=csv", "--warehouse", default_run[0]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        process.stdout.read(1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_sql_shows_the_comments(command):
    assert "Why it is proposed." in command(
        "sql", "SELECT comment FROM duckdb_columns() WHERE column_name = 'evidence'"
    )


def test_csv_gives_any_text_back(command):
    texts = ["a,b", 'say "x"', "two\nlines", "", None]
    printed = command("sql", "SELECT unnest(['a,b', 'say \"x\"', 'two\nlines', '', NULL]) AS \"a,b\"", "--format=csv")
    assert list(csv.reader(printed.splitlines(keepends=True))) == [[text or ""] for text in ["a,b", *texts]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--source", "nowhere"], "no source at"),
        (["run", "--source", " "], "source"),
        (["run", "--language", "tamil"], "It has: bengali"),
        (["run", "--select", "tripels"], "no asset 'tripels'"),
        (["run", "--set", "epochs=many"], "epochs = 'many'"),
        (["sql", "FROM nothing_here"], "nothing_here"),
        (["sql", "FROM triples", "--warehouse", "empty"], "Nothing is built"),
        pytest.param(
            ["run", "--device", "cuda"],
            "--device cpu",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a card"),
        ),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(built, arguments, cause):
    result = bengali_kg(*arguments, cwd=built.parent)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: ")
    assert cause in result.stderr


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in bengali_kg("ui", "--port", taken.getsockname()[1], cwd=tmp_path).stderr


def test_a_model_scores_a_frame_and_finds_a_words_neighbours(default_run):
    warehouse = Warehouse(default_run[0])
    model, triples = warehouse.model("hole"), warehouse.sql("FROM triples ORDER BY ALL")[::500]
    one_by_one = [model.score(*triple) for triple in triples[["head", "relation", "tail"]].to_numpy()]
    assert model.scores(triples).to_dict() == pytest.approx(dict(zip(triples.index, one_by_one, strict=True)), abs=1e-4)
    assert {word for word, _ in model.neighbours("গরু", k=2)} == {"গোরু", "গো"}
    with pytest.raises(UserError, match="have no tail"):
        model.scores(triples.drop(columns="tail"))
