from benchmarks import peers
from benchmarks.graphs import read_wordnet, word_triples
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import query


def test_the_peer_benchmark_has_the_pipelines_triples(built):
    assert word_triples(SAMPLE, "bengali") == set(query(built, "FROM triples"))


def test_it_reads_dglkes_own_times(dglke):
    graph = read_wordnet(SAMPLE, "bengali")
    run = peers.Bench(graph, "cpu", cores=2).peer(peers.PLAIN, graph.test[:16], "--test")
    assert run.examples == 2 * (
        len(graph.train) + sum(graph.train[:, 1] == graph.vocabulary.relations.index("synonymy"))
    )
    assert run.model.word_vectors.shape == (len(graph.vocabulary.words), 200)
    assert min(run.train_seconds, run.rank_seconds) > 0


def test_it_holds_out_disjoint_sets_whose_words_are_in_training():
    vocabulary, *parts = read_wordnet(SAMPLE, "bengali")
    assert len({tuple(triple) for part in parts for triple in part.tolist()}) == sum(map(len, parts))
    assert sum(map(len, parts)) == len(word_triples(SAMPLE, "bengali"))
    assert vocabulary.seen_in(parts[0]).all()


def test_each_side_stops_at_the_fewest_epochs_that_reach_the_target(monkeypatch):
    monkeypatch.setattr(peers.Bench, "_mrr", lambda self, epochs, triples: epochs / 100)
    bench = peers.Bench(read_wordnet(SAMPLE, "bengali"), "cpu", cores=1)
    found = [bench._fewest_epochs(lambda epochs: (epochs, 2.0 * epochs), target) for target in (0.01, 0.065, 0.9)]
    assert [(reached.get("epochs"), reached.get("seconds")) for reached in found] == [(1, 2), (7, 14), (None, None)]
