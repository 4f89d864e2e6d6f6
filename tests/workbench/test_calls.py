import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from bengali_kg.base.errors import UserError
from tests.helpers import change, query, run_steps

CATFISH, FISH = 900044, 900040
LOGGED = "SELECT reviewer, verdict FROM decision_log WHERE NOT withdrawn ORDER BY id"


@pytest.mark.usefixtures("with_moves")
def test_every_queue_can_be_judged_and_undone(bench, complete):
    for queue, verdict in {"words": "accept", "links": "accept", "moves": "reject", "findings": "root"}.items():
        item = bench.next(queue)
        assert item["is_whole"] == (verdict != "root")
        answer = bench.judge(item, verdict, queue)
        assert answer["item"] != item
        assert query(complete, LOGGED) == [("a", verdict)]
        assert query(complete, "SELECT status FROM edits") == [("applied",)] * (verdict == "accept")
        assert bench.call("undo", keys=answer["keys"], choice={"name": queue})["item"] == item
        assert query(complete, LOGGED) == []


def test_a_verdict_is_kept_once_whatever_happens(bench, complete, submit):
    first = bench.next("words")
    assert bench.next("words") == first  # as after a reload
    with ThreadPoolExecutor(4) as tabs:
        second, *_ = (own["item"] for own in tabs.map(lambda _: bench.judge(first, "accept", "words"), range(4)))
    bench.kill()
    assert query(complete, LOGGED) == [("a", "accept")]

    bench.start()
    bench.judge(first, "accept", "words")
    submit("b", change("add word", CATFISH, word="মদ্গুর"))
    assert "মদ্গুর" in bench.call("synset", synset_id=CATFISH)["words"]
    run_steps(complete, "word_suggestions")
    third = bench.judge(second, "reject", "words")["item"]
    assert third["cells"] not in (first["cells"], second["cells"])
    assert query(complete, LOGGED) == [("a", "accept"), ("b", "accept"), ("a", "reject")]


def test_two_reviewers_get_different_items_and_keep_their_own_verdicts(bench):
    mine, theirs = bench.next("words", "a"), bench.next("words", "b")
    assert mine["cells"] != theirs["cells"]
    answer = bench.judge(mine, "accept", "words")
    assert answer["item"]["cells"] != theirs["cells"]
    assert "your own" in bench.post("undo", "b", keys=answer["keys"]).json()["error"]


def test_double_review_brings_out_a_dispute_that_an_adjudicator_ends(serve, complete):
    bench = serve(complete, "--double")
    item = bench.next("words", "a")
    assert bench.next("words", "b") == item != bench.next("words", "c")
    bench.judge(item, "accept", "words", "a")
    bench.judge(item, "reject", "words", "b")
    disputed = bench.next("disputed", "c")
    assert disputed["sentence"] == item["sentence"]
    assert bench.judge(disputed, "accept", "disputed", "c", adjudicates=True)["left"] == 0
    assert query(complete, "SELECT word FROM edits") == [(item["cells"]["word"],)]


def test_filters_narrow_a_queue(bench, complete):
    answer = bench.call("next", choice={"name": "words", "label": "spelling", "least": 0.5})
    sql = "SELECT word FROM word_suggestions WHERE kind = 'spelling' AND confidence >= 0.5"
    assert answer["total"] == len(query(complete, sql))
    assert (answer["item"]["cells"]["word"],) in query(complete, sql)


def test_an_edit_that_cant_be_made_is_refused_and_the_next_is_taken(bench, complete):
    cells = {"edit": "add link", "head_id": str(FISH), "relation": "hypernymy", "verdict": "accept"}
    assert "itself" in bench.post("judge", cells=cells | {"tail_id": str(FISH)}).json()["error"]
    assert bench.post("synset", synset_id="fish").status_code == 422
    assert bench.post("search", text="ক" * 200_000).status_code == 413
    bench.call("judge", cells={"edit": "add word", "head_id": str(CATFISH), "word": "মদ্গুর", "verdict": "accept"})
    assert [found["id"] for found in bench.call("search", text="মদ্গ")["synsets"]] == [CATFISH]
    with zipfile.ZipFile(io.BytesIO(bench.post("download", layout="iwn").content)) as archive:
        [synsets] = [name for name in archive.namelist() if name.endswith("all.bengali")]
        assert "মদ্গুর" in archive.read(synsets).decode()


def test_other_hosts_and_sites_are_refused(bench, complete):
    cells = bench.next("words")["cells"] | {"verdict": "accept"}
    for headers in [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Content-Type": "text/plain"}]:
        assert bench.post("judge", headers=headers, cells=cells).status_code in (400, 403)
    assert query(complete, LOGGED) == []


def test_a_team_needs_links_which_name_the_reviewer_and_can_be_revoked(serve, complete, command):
    bench = serve(complete, "--team", "--host=127.0.0.1")
    secret = command("review", "invite", "b").strip().partition("#key=")[2]
    assert secret not in (complete / "invitations.json").read_text()
    assert bench.post("about").status_code == 401
    cells = {"edit": "add word", "head_id": str(CATFISH), "word": "মদ্গুর", "verdict": "accept"}
    invited = {"Authorization": f"Bearer {secret}"}
    bench.post("judge", "someone else", invited, cells=cells, adjudicates=True).raise_for_status()
    assert query(complete, "SELECT reviewer, adjudicates FROM decisions") == [("b", False)]
    command("review", "revoke", "B")
    assert bench.post("about", headers=invited).status_code == 401
    with pytest.raises(UserError, match="needs --team"):
        command("review", "serve", "--host=127.0.0.1")


def test_an_empty_warehouse_says_what_to_run(serve, tmp_path):
    bench = serve(tmp_path / "warehouse")
    assert "bengali-kg run" in bench.post("about").json()["error"]
    (tmp_path / "warehouse").mkdir(exist_ok=True)
    run_steps(tmp_path / "warehouse", "source")
    assert "bengali-kg propose" in bench.post("next", choice={"name": "words"}).json()["error"]


def test_every_translation_can_be_accepted_in_turn(bench, complete):
    proposed = set(query(complete, "SELECT word, synset_id FROM word_suggestions WHERE kind = 'translation'"))
    assert len(proposed) > len({synset_id for _, synset_id in proposed})
    for _ in proposed:
        bench.call("judge", cells=bench.next("words", label="translation")["cells"] | {"verdict": "accept"})
    assert bench.next("words", label="translation") is None
    assert set(query(complete, "FROM edited_senses EXCEPT FROM senses")) == proposed
