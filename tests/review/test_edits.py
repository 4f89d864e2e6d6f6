import pytest
import wn
from lxml import etree
from wn.validate import validate

from bengali_kg import UserError
from bengali_kg.editing.edits import NEW_IDS
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import change, edit, link, new_run, parse, query, rows, run_steps

CATFISH, FISH, BIRD, COW, SHE_COW, BULL, LIVING, BODY, UNTRANSLATED = (
    *(900044, 900040, 900025, 900005, 900006, 900007, 900002, 900001, 77),
)
EDITS = [
    link(CATFISH, FISH),
    link(LIVING, BODY, verdict="reject"),
    link(BULL, COW, "move link", better_target=BIRD),
    change("add word", COW, word="গো মাতা"),
    change("remove word", BULL, word="বৃষভ"),
    change("respell word", SHE_COW, word="গাই", new_word="গাই গরু"),
    change("add synset", tail_id=FISH, word="পাবদা, পাবদা মাছ", gloss="নরম মাছ: <ছোট> & সুস্বাদু"),
    change("translate synset", UNTRANSLATED, word="বাছুরী", pos="noun"),
    change("change gloss", COW, gloss="গৃহপালিত পশু"),
    change("change pos", 900234, pos="adjective"),
]
STATUS = "SELECT kind, status, flag FROM edits ORDER BY kind"


@pytest.fixture
def release(complete, sample_copy):
    """Takes in the sample, as it then is, with a link to a synset that it lacks."""
    (sample_copy / "synset_relations/hypernymy.adverb").write_text(f"{UNTRANSLATED}\t{COW}\n")

    def take(source=sample_copy):
        return run_steps(complete, "source", source=str(source))

    take()
    return take


@pytest.fixture
def edited(release, submit):
    assert "Edits: 10 applied" in submit("a", *EDITS)


def test_every_kind_of_edit_shows_in_sql(edited, complete, submit):
    def tails(head, relation="hypernymy"):
        return {
            tail for (tail,) in query(complete, "SELECT tail_id FROM links_of(?) WHERE relation = ?", head, relation)
        }

    [(new, gloss)] = query(complete, "SELECT synset_id, gloss FROM senses_of('পাবদা মাছ')")
    assert (new in NEW_IDS, gloss) == (True, "নরম মাছ: <ছোট> & সুস্বাদু")
    assert [tails(head) for head in (CATFISH, LIVING, BULL, new, UNTRANSLATED)] == [
        {FISH},
        set(),
        {BIRD},
        {FISH},
        {COW},
    ]
    assert LIVING not in tails(BODY, "hyponymy")
    assert query(complete, "SELECT words, gloss, len(examples) FROM senses_of(?)", COW) == [
        (["গরু", "গোরু", "গো", "গো_মাতা"], "গৃহপালিত পশু", 1)
    ]
    assert query(complete, "SELECT words FROM edited_synsets WHERE synset_id IN (?, ?)", SHE_COW, BULL) == [
        (["গাভী", "গাই_গরু", "ধেনু"],),
        (["ষাঁড়", "বৃষ", "ষণ্ড"],),
    ]
    assert query(complete, "SELECT pos FROM senses_of(900234)") == [("adjective",)]
    assert query(complete, "SELECT count(*) FROM synsets") == [(566,)]
    assert "0 are new" in submit("a", *EDITS)


def test_an_export_has_the_edits_and_never_brings_them_into_the_evaluation(edited, command, complete, tmp_path):
    steps = "source", "triples", "folds", "edge_folds"
    before = run_steps(complete, *steps[1:]).store.current()
    for generation in ("first", "second"):
        views = [query(complete, f"FROM edited_{name} ORDER BY ALL") for name in ("synsets", "edges")]
        command("export", "iwn", tmp_path / generation)
        after = run_steps(complete, *steps, source=str(tmp_path / generation)).store.current()
        assert [query(complete, f"FROM {name} ORDER BY ALL") for name in ("synsets", "edges")] == views
        for name in ("base_synsets", "base_senses", "base_edges", "triples", "folds", "training_edges"):
            assert after.one(name).digest == before.one(name).digest
        assert {status for _, status, _ in query(complete, STATUS)} == {"adopted"}
        changes = (tmp_path / generation / "changes.txt").read_text("utf-8")
        assert changes.count("\n- ") == len(EDITS)
        assert f"Write গাই_গরু for গাই in গাভী / গাই / ধেনু ({SHE_COW})" in changes


def test_edits_that_came_back_with_an_export_leave_when_they_are_withdrawn(
    edited, release, command, complete, tmp_path
):
    command("export", "iwn", tmp_path / "out")
    release(tmp_path / "out")
    command("review", "withdraw", *query(complete, "SELECT min(batch) FROM decision_log")[0])
    command("export", "iwn", tmp_path / "out")
    original, exported = parse(SAMPLE), parse(tmp_path / "out")
    assert exported["edges"] == original["edges"]
    assert rows(exported["senses"]) == rows(original["senses"])


def test_wn_accepts_the_edited_wordnet_and_the_extension(edited, command, tmp_path, monkeypatch):
    command("export", "lmf", out := tmp_path / "out")
    [lexicon] = wn.lmf.load(out / "sample-bn-edited.xml", progress_handler=None)["lexicons"]
    faults = {code for code, check in validate(lexicon, progress_handler=None).items() if check["items"]}
    assert faults == {"W501"}  # the adjective that is under a noun, as the last edit asked
    monkeypatch.setattr(wn.config, "data_directory", tmp_path / "wn")
    for name in ("sample-bn.xml", "sample-bn-reviewed.xml", "sample-bn-edited.xml"):
        wn.add(out / name, progress_handler=None)
    whole, extended = wn.Wordnet("sample-bn-edited", expand=""), wn.Wordnet("sample-bn sample-bn-reviewed", expand="")
    for wordnet, has_removed_word in ((whole, False), (extended, True)):
        assert wordnet.synsets("পাবদা")[0].hypernyms()[0].id.endswith(str(FISH))
        assert wordnet.synsets("গো মাতা")[0].id.endswith(str(COW))
        assert bool(wordnet.synsets("বৃষভ")) == has_removed_word
    assert not whole.synset(f"sample-bn-edited-{LIVING}").hypernyms()


def test_all_three_files_are_valid_against_the_dtd(edited, command, real_data, tmp_path):
    command("export", "lmf", tmp_path / "out")
    dtd = etree.DTD(real_data / "wn-lmf/WN-LMF-1.4.dtd")
    files = {path.stem: etree.parse(path) for path in (tmp_path / "out").glob("*.xml")}
    assert len(files) == 3
    for tree in files.values():
        assert dtd.validate(tree), dtd.error_log


def test_suggestions_are_for_the_edited_wordnet(submit, complete, command):
    translation = change("translate synset", UNTRANSLATED, word="পাবদা মাছ", pos="noun")
    submit("a", translation, link(900042, FISH, verdict="n"))
    run_steps(complete, "suggestions", "report")
    best = "SELECT tail_id FROM suggestions WHERE head_id = ? AND relation = 'hypernymy' ORDER BY rank"
    assert query(complete, best, UNTRANSLATED)[0] == (FISH,)
    assert (FISH,) not in query(complete, best, 900042)
    assert "is a kind of মাছ" in command("suggest", "পাবদা মাছ")
    assert "is a kind of মাছ" in command("suggest", "বোয়ালী মাছ")


def test_a_release_adopts_some_edits_and_contradicts_others(edited, release, sample_copy, complete, submit, sheet):
    synsets = sample_copy / "synsets/all.bengali"
    edit(synsets, "গরু,গোরু,গো\tদুধ", "গরু,গোরু,গো,গো_মাতা\tখাঁটি দুধ")
    edit(synsets, "গাভী,গাই,", "গাভী,গাইটি,")
    synsets.write_text(synsets.read_text("utf-8") + "5\tপাবদা_মাছ,পাবদা\t-\tnoun\n", "utf-8")
    (sample_copy / "synset_relations/hypernymy.adjective").write_text(f"5\t{FISH}\n{FISH}\t{CATFISH}\n")
    release()
    assert [row for row in query(complete, STATUS) if row[1] != "applied"] == [
        ("add_link", "flagged", "contradicted"),
        ("add_synset", "adopted", None),
        ("add_word", "adopted", None),
        ("change_gloss", "flagged", "contradicted"),
        ("respell_word", "flagged", "changed"),
    ]
    assert query(complete, "SELECT synset_id FROM senses_of('পাবদা')") == [(5,)]
    [again] = [row for row in sheet("--kind=flagged") if row["edit"] == "change gloss"]
    submit("a", again | {"verdict": "accept"})
    assert ("change_gloss", "applied", None) in query(complete, STATUS)


def test_edits_build_on_each_other(submit, complete):
    submit(
        "a", change("respell word", COW, word="গোরু", new_word="গরূ"), link(BULL, COW, "move link", better_target=BIRD)
    )
    submit(
        "a", change("respell word", COW, word="গরূ", new_word="গোরূ"), link(BULL, BIRD, "move link", better_target=FISH)
    )
    assert sorted(query(complete, "SELECT unnest(words) FROM senses_of(?)", COW)) == [("গরু",), ("গো",), ("গোরূ",)]
    assert query(complete, "SELECT tail_id FROM links_of(?) WHERE relation = 'hypernymy'", BULL) == [(FISH,)]


def test_a_move_is_taken_back_by_rejecting_its_row(submit, complete):
    for verdict, parent in [("accept", BIRD), ("reject", COW)]:
        submit("a", link(BULL, COW, "move link", better_target=BIRD, verdict=verdict))
        assert query(complete, "SELECT synset_id FROM ancestors_of(?) WHERE depth = 1", BULL) == [(parent,)]


def test_a_link_is_turned_round_in_one_sheet(submit, complete):
    submit("a", link(COW, BULL), link(BULL, COW, "remove link"))
    assert query(complete, "SELECT relation FROM links_of(?) WHERE tail_id = ?", COW, BULL) == [("hypernymy",)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (change("rename", COW), "not one of add link"),
        (change("add word", COW, word="ক, খ"), "can't be a word"),
        (change("add word", COW, word="ক\x1b[2J"), "can't be a word"),
        (change("remove word", COW, word="মোষ"), "has no word মোষ"),
        (change("remove word", 900000, word="সত্তা"), "without a word"),
        (change("respell word", COW, word="গো"), "needs new_word"),
        (change("change pos", COW, pos="article"), "not one of noun"),
        (change("change gloss", COW, gloss='ক:"খ"'), "could not hold"),
        (change("translate synset", COW, word="ক", pos="noun"), "has that synset already"),
        (change("add synset", tail_id=COW, word="ষাঁড়"), "has that synset already"),
        (change("add synset", tail_id=COW, word="ক", pos="verb"), "can't link the verb"),
        (link(COW, FISH, "remove link"), "has no hypernymy link"),
        (link(BODY, 900000, "move link", better_target=COW), "close a cycle"),
    ],
)
def test_an_edit_that_cant_be_made_is_refused(submit, complete, row, cause):
    with pytest.raises(UserError, match=f"Row 3: .*{cause}"):
        submit("a", link(CATFISH, FISH), row)
    assert not new_run(complete).store.decisions_log.exists()


def test_faults_are_mended_through_a_sheet(sheet, submit, command, complete, release, sample_copy, tmp_path):
    (sample_copy / "synset_relations/hypernymy.adjective").write_text(f"{COW}\t{COW},{BULL}\n{FISH}\t900386\n")
    edit(sample_copy / "synsets/all.bengali", "গরু,গোরু,গো\t", "গরু,গোরু;১,গাে,গো_মাতা,গো-মাতা\t")
    release()
    found = sheet("--kind=findings")
    assert "change pos" not in {row["edit"] for row in found}  # which would break more links than it mends
    wanted = [(COW, COW), (COW, BULL), (FISH, 900386)]
    chosen = [row for row in found if row["word"] or (int(row["head_id"]), int(row["tail_id"] or 0)) in wanted]
    [orphan] = [row for row in found if row["head_id"] == str(CATFISH)]
    [root] = [row for row in found if row["head_id"] == "900000"]
    submit(
        "a", *(row | {"verdict": "y"} for row in chosen), orphan | {"better_target": FISH}, root | {"verdict": "root"}
    )
    assert {row["proposal"] for row in sheet("--kind=findings")} < {row["proposal"] for row in found}
    assert "900000" not in {row["head_id"] for row in sheet("--kind=findings") if not row["tail_id"]}

    command("export", "iwn", tmp_path / "out")
    run_steps(complete, "source", "findings", source=str(tmp_path / "out"))
    assert not query(complete, "FROM findings WHERE kind IN ('cycle', 'self_link', 'wrong_pos') OR word IS NOT NULL")
    assert query(complete, "SELECT words FROM senses_of(?)", COW) == [(["গরু", "গোরু", "গো", "গো_মাতা"],)]
    assert (FISH,) in query(complete, "SELECT synset_id FROM ancestors_of(?)", CATFISH)


def test_a_new_synset_is_corrected_by_anyone(submit, complete):
    new = "SELECT words, gloss FROM edited_synsets WHERE synset_id > 1e6"
    for gloss in ("এক", "দুই"):
        submit("a", change("add synset", tail_id=FISH, word="পাবদা", gloss=gloss))
        assert query(complete, new) == [(["পাবদা"], gloss)]
    [(own,)] = query(complete, "SELECT synset_id FROM edits")
    submit(
        "b", change("respell word", own, word="পাবদা", new_word="পাবতা"), link(own, FISH, "move link", better_target=BIRD)
    )
    assert query(complete, new) == [(["পাবতা"], "দুই")]
    assert query(complete, "SELECT synset_id FROM ancestors_of(?) WHERE depth = 1", own) == [(BIRD,)]


def test_withdrawing_after_an_export_restores_what_stood_before(
    submit, command, complete, release, sample_copy, tmp_path
):
    (sample_copy / "synset_relations/hypernymy.adjective").write_text(f"{COW}\t{COW}\n")
    release()
    submit("a", change("change gloss", COW, gloss="এক"), link(CATFISH, FISH))
    submit("a", change("add synset", tail_id=FISH, word="পাবদা, পাবতা"), change("change gloss", COW, gloss="দুই"))
    [(own,)] = query(complete, "SELECT synset_id FROM edits WHERE kind = 'add_synset'")
    submit("a", change("respell word", own, word="পাবতা", new_word="পাবতি"), link(COW, COW, "remove link"))
    command("export", "iwn", tmp_path / "first")
    release(tmp_path / "first")
    command("review", "withdraw", *(key for (key,) in query(complete, "SELECT batch FROM decision_log WHERE id > 2")))
    submit("a", link(CATFISH, FISH, verdict="reject"))
    command("export", "iwn", tmp_path / "second")
    exported, original = parse(tmp_path / "second"), parse(sample_copy)
    assert (exported["edges"], exported["senses"]) == (original["edges"], original["senses"])
    assert query(complete, "SELECT gloss FROM senses_of(?)", COW) == [("এক",)]
    assert (tmp_path / "second/changes.txt").read_text("utf-8").count("\n- ") == 1


def test_a_word_is_added_as_it_is_typed_and_no_cell_is_dropped_in_silence(submit, complete):
    submit("a", change("remove word", FISH, word="মৎস্য"), change("remove word", FISH, word="মীন", new_word="মিন"))
    assert "gloss in row 2" in submit("a", change("add word", FISH, word="মত্স্য", gloss="ক"))
    assert query(complete, "SELECT words FROM senses_of(?)", FISH) == [(["মাছ", "মিন", "মত্স্য"],)]
