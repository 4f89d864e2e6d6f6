"""Random edits, verdicts, merges and releases in two warehouses of a tiny wordnet."""

import random
from contextlib import suppress
from graphlib import TopologicalSorter

import pytest

from bengali_kg import UserError
from bengali_kg.editing.edits import NEW_IDS, Edit, Kind, new_synset_id
from bengali_kg.editing.log import read_entries
from bengali_kg.editing.rows import edited_tables
from bengali_kg.editing.verdicts import Seen, Verdict
from bengali_kg.export.wordnet import export_iwn
from bengali_kg.review.news import Signature
from bengali_kg.review.recording import Review
from bengali_kg.review.verdicts import Said
from bengali_kg.warehouse.settled import read_settlement, settled_tables
from tests.helpers import parse, rows, run_steps, write_release

IDS, WORDS = range(1, 9), "abcdef"


def random_release(draw, folder):
    """Mostly the same each time. Its links lead to lower ids, so it has no cycle."""
    present = [synset for synset in IDS if synset < 3 or draw.random() < 0.85]
    synsets = "".join(f"{own}\tw{own},{'a' if draw.random() < 0.9 else 'b'}\t-\tnoun\n" for own in present)
    parents = {own: own // 2 if draw.random() < 0.8 else draw.randrange(1, own) for own in IDS[1:]}
    hypernyms = "".join(f"{own}\t{parent}\n" for own, parent in parents.items())
    return write_release(folder, synsets, hypernymy_noun=hypernyms, hyponymy_noun="1\t2\n", also_see_noun="1\t2\n")


def random_edit(draw, wordnet):
    head, tail, other = draw.sample(sorted(wordnet.synsets), 3)
    parent, word = (
        draw.choice([*wordnet.links.get((head, "hypernymy"), []), tail]),
        draw.choice(wordnet.synsets[head].words),
    )
    new_word, words = draw.choice([new for new in WORDS if new != word]), tuple(draw.sample(WORDS, 2))
    new_id = new_synset_id("bengali", tail, "noun", words)
    return draw.choice(
        [
            Edit(Kind.ADD_LINK, head, "hypernymy", tail),
            Edit(Kind.ADD_LINK, head, "also_see", tail),
            Edit(Kind.REMOVE_LINK, head, "hypernymy", parent),
            Edit(Kind.MOVE_LINK, head, "hypernymy", parent, other if other != parent else tail),
            Edit(Kind.ADD_WORD, head, word=new_word),
            Edit(Kind.REMOVE_WORD, head, word=word),
            Edit(Kind.RESPELL_WORD, head, word=word, new_word=new_word),
            Edit(Kind.ADD_SYNSET, new_id, "hypernymy", tail, words=words, pos="noun", gloss="new: one"),
            *(Edit(Kind.TRANSLATE_SYNSET, own, words=words, pos="noun") for own in IDS if own not in wordnet.synsets),
            Edit(Kind.CHANGE_GLOSS, head, gloss=new_word),
            Edit(Kind.CHANGE_POS, head, pos=draw.choice(["noun", "verb"])),
        ]
    )


def judge(draw, review):
    """A new edit, or one that has been judged before."""
    wordnet, judged = (
        review.settlement.wordnet,
        [logged.said.edit for logged in review.settlement.ledger.verdicts.values()],
    )
    edit = draw.choice(judged) if judged and draw.random() < 0.4 else random_edit(draw, wordnet)
    if all(synsets := [wordnet.synsets.get(own) for own in edit.synset_ids()]):
        seen = tuple(Seen(own.synset_id, own.pos, tuple(own.words)) for own in synsets)
        verdict = Verdict(edit, draw.choice(["accept"] * 4 + ["reject", "unsure"]), seen)
        with suppress(UserError):
            return review.record([Said("", verdict)], Signature(draw.choice("xyz"), draw.random() < 0.1)).new
    return 0


def content(wordnet):
    return {own: synset._replace(words=sorted(synset.words)) for own, synset in wordnet.synsets.items()}, set(
        wordnet.edges()
    )


def assert_sound(wordnet):
    parents = {head: tails for (head, name), tails in wordnet.links.items() if name == "hypernymy"}
    TopologicalSorter(parents).prepare()  # which raises on a cycle
    assert all(synset.words for synset in wordnet.synsets.values())
    assert all(end in wordnet.synsets or end not in NEW_IDS for edge in wordnet.edges() for end in edge[::2])


@pytest.mark.parametrize("seed", range(4))
def test_no_history_gives_a_cycle_a_dangling_id_or_a_lost_verdict(tmp_path, seed):
    draw, given = random.Random(seed), 0

    def take(root, source):
        return run_steps(root, "source", source=str(source), accept_release=True).store

    first = random_release(draw, tmp_path / "release")
    reviews = [Review(take(tmp_path / name, first)) for name in ("one", "two")]
    for step in range(150):
        review, other = draw.sample(reviews, 2)
        if step % 50 == 24:
            take(review.store.root, random_release(draw, tmp_path / "release"))
        elif step % 50 == 49:
            export_iwn(review.store, out := tmp_path / f"export{step}")
            read, fresh = parse(out), read_settlement(review.store)
            assert all(rows(read[name]) == rows(table) for name, table in edited_tables(fresh).items())
            assert read["base_synsets"].to_pylist() == [own._asdict() for own in fresh.base.synsets.values()]
            take(review.store.root, out)
        elif step % 10 == 9 and other.store.decisions_log.exists():
            review.merge([other.store.decisions_log])
        elif step % 10 == 5 and review.settlement.ledger.verdicts:
            review.withdraw([draw.choice(list(review.settlement.ledger.verdicts))])
        else:
            given += judge(draw, review)
        assert_sound(review.settlement.wordnet)
        assert content(review.settlement.wordnet) == content(read_settlement(review.store).wordnet)

    last = random_release(draw, tmp_path / "release")
    for review, other in (reviews, reviews[::-1], reviews):
        take(review.store.root, last)
        review.merge([other.store.decisions_log])
    one, two = (settled_tables(read_settlement(review.store)) for review in reviews)
    assert one == two
    assert len(one["decision_log"]) == given > 50
    assert len(read_entries(reviews[0].store.decisions_log)) == len(
        reviews[0].store.decisions_log.read_bytes().splitlines()
    )
