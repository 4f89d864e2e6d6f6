from bengali_kg.wordnet.changes import list_changes
from bengali_kg.wordnet.links import edge_table
from tests.helpers import parse, rows, write_release

OLD = "1\ta,b\tone\tnoun\n2\tc\t-\tnoun\n3\td\t-\tnoun\n4\te\t-\tnoun\n"
NEW = '1\ta,x\tone\tnoun\n2\tc\ttwo:"a c"\tverb\n4\te\t-\tnoun\n5\tf\t-\tnoun\n'


def test_the_changes_of_a_hand_worked_update(tmp_path):
    old = parse(write_release(tmp_path / "old", OLD, hypernymy_noun="1\t2\n3\t2\n"))
    new = parse(write_release(tmp_path / "new", NEW, hypernymy_noun="1\t2\n", hyponymy_noun="2\t1,4\n"))
    suggested = edge_table([(4, "hypernymy", 2), (4, "hypernymy", 1), (1, "hypernymy", 2)])
    assert rows(list_changes(old, new, suggested)) == [
        ("edge", "added", None, None, 2, "hyponymy", 1, "c hyponymy a"),
        ("edge", "added", None, None, 2, "hyponymy", 4, "c hyponymy e"),
        ("edge", "removed", None, None, 3, "hypernymy", 2, "d hypernymy c"),
        ("suggestion", "confirmed", None, None, 4, "hypernymy", 2, "e hypernymy c"),
        ("synset", "added", 5, None, None, None, None, "f"),
        ("synset", "edited", 1, None, None, None, None, "words: a, b → a, x"),
        ("synset", "edited", 2, None, None, None, None, "pos: noun → verb; gloss: - → two; examples: - → a c"),
        ("synset", "removed", 3, None, None, None, None, "d"),
        ("word", "added", 1, "x", None, None, None, "x in a, x"),
        ("word", "added", 5, "f", None, None, None, "f in f"),
        ("word", "removed", 1, "b", None, None, None, "b in a, x"),
        ("word", "removed", 3, "d", None, None, None, "d in d"),
    ]
    assert not list_changes(new, new, suggested)
