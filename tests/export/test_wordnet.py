import os
import subprocess
import sys

import pytest
import wn

from bengali_kg import UserError
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import edit, new_run, parse, query, rows, run_steps

CATFISH, FISH = 900044, 900040
ADDED = [(FISH, "hyponymy", CATFISH, True), (CATFISH, "hypernymy", FISH, True)]
PYIWN = f"""
import pyiwn
wordnet = pyiwn.IndoWordNet(pyiwn.Language.BENGALI)
synsets = {{synset.synset_id(): synset for synset in wordnet.all_synsets()}}
for child in ({CATFISH}, 900399):
    print(*(parent.synset_id() for parent in wordnet.synset_relation(synsets[child], pyiwn.SynsetRelations.HYPERNYMY)))
"""


@pytest.fixture
def exported(decide, command, tmp_path):
    decide("a <b> & c", (CATFISH, FISH, "y"), (900030, 900025, "y"))
    decide("d", (900030, 900025, "n"))

    def export(kind):
        command("export", kind, tmp_path / "out/iwn_data")
        return tmp_path / "out/iwn_data"

    return export


def test_an_export_is_the_wordnet_with_the_undisputed_links_and_their_inverses(exported):
    before, after = parse(SAMPLE), parse(exported("iwn"))
    assert after["synsets"] == before["synsets"]
    assert rows(after["edges"]) == sorted(rows(before["edges"]) + ADDED)


def test_pyiwn_loads_an_export_with_both_noun_and_verb_hypernyms(exported):
    home = str(exported("iwn").parent)
    environment = os.environ | {"HOME": home, "USERPROFILE": home, "PYTHONUTF8": "1"}
    noun, verb = subprocess.run(
        [sys.executable, "-c", PYIWN], env=environment, capture_output=True, check=True
    ).stdout.split()
    assert int(noun) == FISH
    assert int(verb) > 900_000


def test_an_export_as_a_source_never_brings_its_links_into_the_evaluation(exported, complete, tmp_path):
    run = run_steps(tmp_path / "elsewhere", "source", "triples", "folds", "edge_folds", source=str(exported("iwn")))
    assert query(run.store.root, "FROM edges WHERE reviewed") == ADDED
    for name in ("triples", "folds", "edge_folds", "edge_validation", "training_edges"):
        assert run.store.current().one(name).digest == new_run(complete).store.current().one(name).digest


@pytest.mark.parametrize("verdict", ["n", "is a root"])
def test_a_link_from_an_earlier_export_leaves_the_next_once_it_is_rejected(exported, decide, complete, verdict):
    run_steps(complete, "source", source=str(exported("iwn")))
    assert query(complete, "SELECT count(*) FROM links WHERE origin = 'accepted'") == [(2,)]
    for (reviewer,) in query(complete, "SELECT DISTINCT reviewer FROM decisions"):
        decide(reviewer, (CATFISH, FISH, verdict))
    assert query(complete, "FROM links WHERE origin = 'accepted'") == []
    assert parse(exported("iwn"))["edges"] == parse(SAMPLE)["edges"]


def test_a_link_from_an_earlier_export_leaves_the_next_once_its_part_of_speech_changes(exported, complete):
    path = exported("iwn") / "synsets/all.bengali"
    edit(path, f"noun\n{CATFISH + 1}", f"adjective\n{CATFISH + 1}")
    run_steps(complete, "source", source=str(path.parents[1]))
    assert parse(exported("iwn"))["edges"] == parse(SAMPLE)["edges"]


def test_a_symmetric_link_is_one_link_in_either_direction(command, complete, tmp_path):
    for reviewer, row in {"a": f"{CATFISH},also_see,900010", "b": f"900010,also_see,{CATFISH}"}.items():
        (tmp_path / "sheet.csv").write_text(f"head_id,relation,tail_id,verdict\n{row},yes\n")
        command("review", "import", tmp_path / "sheet.csv", "--reviewer", reviewer)
    assert query(complete, "SELECT head_id, tail_id, reviewers FROM accepted_links") == [(CATFISH, 900010, ["a", "b"])]


def test_an_export_overwrites_no_other_folder(command, sample_copy):
    with pytest.raises(UserError, match="not an earlier export"):
        command("export", "iwn", sample_copy)


def test_an_update_that_makes_an_accepted_link_close_a_cycle_leaves_it_out(exported, complete, sample_copy):
    (sample_copy / "synset_relations/hypernymy.adverb").write_text(f"{FISH}\t{CATFISH}\n")
    run_steps(complete, "source", source=str(sample_copy))
    assert parse(exported("iwn"))["edges"] == parse(sample_copy)["edges"]
    assert "close a cycle" in query(complete, "SELECT cause FROM edits WHERE status = 'flagged'")[0][0]


def test_wn_loads_the_lexicon_and_its_extension(exported, complete, sample_copy, tmp_path, monkeypatch):
    edit(sample_copy / "synsets/all.bengali", "অস্তিত্ব আছে", "<b>&amp;\x01</b>")
    run_steps(complete, "source", source=str(sample_copy))
    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    for name in ("sample-bn.xml", "sample-bn-reviewed.xml"):
        wn.add(exported("lmf") / name, progress_handler=None)
    base, extended = wn.Wordnet("sample-bn", expand=""), wn.Wordnet("sample-bn sample-bn-reviewed", expand="")
    assert len(base.synsets()) == 566
    assert base.synset("sample-bn-900000").definition().endswith("<b>&amp;</b>")
    assert not base.synset(f"sample-bn-{CATFISH}").hypernyms()
    [(link, parent)] = extended.synsets("মাগুর মাছ")[0].relations(data=True).items()
    assert (link.name, parent.id, link.metadata()["contributor"]) == ("hypernym", f"sample-bn-{FISH}", "a <b> & c")
    [(verb, causative)] = query(complete, "SELECT head_id, tail_id FROM edges WHERE relation = 'causative' LIMIT 1")
    assert f"sample-bn-{causative}" in [
        found.id for found in base.synset(f"sample-bn-{verb}").get_related("is_caused_by")
    ]
    assert "modifies_noun" in {link.subtype for synset in base.synsets(pos="a") for link in synset.relations(data=True)}
