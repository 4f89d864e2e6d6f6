import pyarrow as pa
import pytest

from bengali_kg import UserError, Warehouse
from bengali_kg.report.summary import summarise_results
from bengali_kg.warehouse.checks import CheckFailed
from bengali_kg.wordnet import parse
from tests.helpers import QUICK, build_all, new_run, run_steps, write_release

SYNSETS = "".join(f"{i}\ta{i},b{i},c{i}\t-\tnoun\n" for i in range(1, 20))
LINKS = "".join(f"{i}\t{i // 2}\n" for i in range(2, 20))


@pytest.fixture
def release(tmp_path):
    write_release(tmp_path / "release", SYNSETS, "hindi")
    return str(write_release(tmp_path / "release", SYNSETS, hypernymy_noun=LINKS))


def test_source_and_language_are_remembered_beside_the_users_own_settings(built, release):
    (built / "settings.toml").write_text("# mine\nepochs = 3\n")
    run_steps(built, "source", source=release, language="Hindi", epochs=1)
    settings = new_run(built).settings
    assert (settings.source, settings.language, settings.epochs) == (release, "hindi", 3)
    assert "# mine" in (built / "settings.toml").read_text()


def test_real_data_fixes_the_language(built, release):
    run_steps(built, "source", source=release, language="hindi")
    for source in (release, "sample"):
        with pytest.raises(UserError, match=r"holds Hindi.*--warehouse"):
            run_steps(built, "source", source=source, language="bengali")


def test_a_source_that_fails_a_check_is_neither_published_nor_remembered(built, release, monkeypatch):
    dangling = pa.table({"head_id": [1], "relation": ["hypernymy"], "tail_id": [99], "reviewed": [False]})
    monkeypatch.setattr(parse, "_by_language", lambda stated, _: [dangling.select(stated.column_names)] * 2)
    with pytest.raises(CheckFailed, match="edges_resolve"):
        run_steps(built, "source", source=release)
    assert new_run(built).settings.source == "sample"
    assert len(Warehouse(built).sql("FROM evaluation_summary")) == 12


@pytest.mark.parametrize("data", ["sample", "bengali", "hindi"])
def test_published_figures_stand_beside_real_bengali_only(tmp_path, release, sample_copy, data):
    source = {"source": str(sample_copy)} if data == "sample" else {"source": release, "language": data}
    store = build_all(tmp_path / "warehouse", **source, **QUICK).store
    sections = summarise_results(store)
    rows, notes = sections[0].rows, [note for section in sections for note in section.notes]
    assert (["hole", "published", "0.504", "0.412", "0.538", "0.703"] in rows) == (data == "bengali")
    assert any("This data has 19, 18 and 1" in note for note in notes) == (data == "bengali")
    assert any("model-written" in note for note in notes) == (data == "sample")
    assert set(Warehouse(store.root).sql("FROM predicted_triples")["data"]) == {data}
