import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from bengali_kg.base.relational import query as sql
from bengali_kg.enrichment.links import examples as cross_fitting
from bengali_kg.enrichment.links.confidence import fit_confidence
from bengali_kg.enrichment.links.features import Features
from bengali_kg.enrichment.links.fitting import fit_ranker, fit_scorer
from bengali_kg.enrichment.links.measuring import ranker_ranks
from bengali_kg.enrichment.links.network import Network, reach
from bengali_kg.enrichment.links.optimiser import OneCycleAdamW
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.texts import Sources, texts_of
from bengali_kg.enrichment.logistic import confidence
from bengali_kg.enrichment.sparse import largest, matrix, values_at
from bengali_kg.evaluation.leak_free import hold_out_pairs
from bengali_kg.pipeline.assets import STEPS
from bengali_kg.warehouse.tables import TABLES as SCHEMAS
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import new_run, parse, query, run_steps

TABLES = parse(SAMPLE)
NOTHING = Sources(*(SCHEMAS[name].schema.empty_table() for name in Sources._fields))
PROFILES = Profiles.of(TABLES["synsets"], NOTHING)


def test_the_ranker_beats_every_other_method_on_the_sample(default_run):
    mrr = dict(query(default_run[0], "SELECT model, mrr FROM evaluation_summary WHERE protocol = 'leak_free'"))
    assert mrr.pop("ranker") > 0.6 > 2 * max(mrr.values())


def test_an_edited_or_a_new_synset_gets_the_profile_of_its_text():
    catfish, sparrow = 900044, 900030
    twins = sql(
        f"""
        SELECT unnest([{sparrow}, 7]) AS synset_id, pos, words, gloss FROM synsets WHERE synset_id = {catfish}
        """,
        synsets=TABLES["synsets"],
    )
    updated = PROFILES.updated(twins, NOTHING, lambda synsets: np.zeros((len(synsets), 0), np.float32))
    assert list(updated.ids) == [*PROFILES.ids, 7]
    original, *copies = updated.index([catfish, sparrow, 7])
    for name, rows in updated.rows.items():
        same = np.setdiff1d(range(rows.shape[1]), [original, *copies] if name in updated.ties else [])
        assert rows[copies].toarray()[:, same] == pytest.approx(rows[[original] * 2].toarray()[:, same], abs=1e-5)
    assert updated.by_kind["near_spelling"][copies].argmax(axis=1).tolist() == [original] * 2


def test_every_test_edge_is_ranked_and_a_miss_comes_last(default_run):
    [(ranked, worst)] = query(default_run[0], "SELECT count(*), max(rank) FROM ranks WHERE model = 'ranker'")
    assert (ranked, worst) == (query(default_run[0], "SELECT count(*) FROM edge_folds")[0][0], len(PROFILES))


def test_rewiring_a_folds_test_edges_leaves_its_ranker_unchanged(complete, monkeypatch):
    def rewired(edges, senses, seed):
        """Fold 1's test edges get other tails, in its test set and in the other folds' training."""
        tables = hold_out_pairs(edges, senses, seed)
        move = """
            SELECT * REPLACE (if(
                (head_id, tail_id) IN (SELECT (head_id, tail_id) FROM test WHERE fold = 1), 900565, tail_id
            ) AS tail_id) FROM own
        """
        return tables | {
            name: sql(move, own=tables[name], test=tables["edge_folds"]) for name in ("edge_folds", "training_edges")
        }

    def digests(run):
        return [run.store.current().one("ranker", fold=fold).digest for fold in (1, 2)]

    before = digests(new_run(complete))
    monkeypatch.setattr("bengali_kg.pipeline.assets.graph.hold_out_pairs", rewired)
    monkeypatch.setattr("bengali_kg.pipeline.computing.enforce", lambda *_: None)
    [maker] = STEPS["ranker"].makers
    monkeypatch.setattr(STEPS["ranker"], "makers", [replace(maker, each=lambda run: maker.each(run)[:2])])
    shutil.rmtree(complete / "artifacts/edge_folds")
    run = run_steps(complete, "edge_folds", "link_scorer", "ranker")
    assert [old == new for old, new in zip(before, digests(run), strict=True)] == [True, False]


def test_no_training_row_is_described_from_a_network_that_has_its_pair(monkeypatch):
    class Watched(Features):
        def shortlists(self, heads, thin):
            """The first feature says whether the network has the pair."""
            shortlists = super().shortlists(heads, thin)
            shortlists.features[..., 0] = values_at(heads.itself @ self.network.adjacent, shortlists.tails)
            return shortlists

    monkeypatch.setattr(cross_fitting, "Features", Watched)
    network = Network.of(PROFILES, TABLES["edges"])
    examples = cross_fitting.cross_fitted_examples(PROFILES, network, ["hypernymy"], lambda done: None)
    assert examples.hidden.sum() > 0.9 * network["hypernymy"].nnz
    assert examples.features[..., 0].any()
    assert not examples.features[..., 0][examples.hidden].any()


def test_synset_ids_are_no_feature():
    def features(synsets, edges):
        profiles = Profiles.of(synsets, NOTHING)
        described = Features(profiles, Network.of(profiles, edges), "hypernymy")
        return described.shortlists(Heads.of(profiles, np.arange(100))).features

    renumbered = (
        sql("SELECT * REPLACE (synset_id * 7919 % 10007 AS synset_id) FROM rows ORDER BY 1", rows=TABLES["synsets"]),
        sql(
            "SELECT head_id * 7919 % 10007 AS head_id, relation, tail_id * 7919 % 10007 AS tail_id FROM rows",
            rows=TABLES["edges"],
        ),
    )
    assert np.array_equal(features(TABLES["synsets"], TABLES["edges"]), features(*renumbered))


def test_a_new_synset_is_described_as_it_would_be_in_the_wordnet(tmp_path):
    PROFILES.save(tmp_path)
    [row] = PROFILES.index([900100])
    profile = Profiles.load(tmp_path).profile_of_new(texts_of(TABLES["synsets"][100:101], NOTHING), np.zeros((1, 0)))
    assert profile.keys() == PROFILES.rows.keys()
    for name, rows in profile.items():
        others = np.arange(rows.shape[1]) != row
        assert rows.toarray()[0, others] == pytest.approx(PROFILES.rows[name][[row]].toarray()[0, others], abs=1e-6)


def test_the_ontology_tells_apart_what_nothing_else_does():
    """Words that say nothing, under 8 parents, each of which has the children of one node."""
    synsets = sql(
        "SELECT range AS synset_id, 'noun' AS pos, [md5(range::TEXT)] AS words, NULL::TEXT AS gloss FROM range(200)"
    )
    edges = sql("SELECT range AS head_id, 'hypernymy' AS relation, range % 8 AS tail_id FROM range(8, 200)")
    ontology = sql("SELECT head_id AS synset_id, 100 + tail_id AS node_id FROM edges", edges=edges)
    profiles = Profiles.of(synsets, NOTHING._replace(ontology=ontology))
    ranker = fit_ranker(fit_scorer(profiles, edges[60:]), profiles, edges[60:], edges[40:60], unseen=0)
    with_it, without = (
        ranker_ranks(ranker, profiles, edges[40:], edges[:40], without=view) for view in ("", "ontology")
    )
    assert np.mean(with_it == 1) > 0.9 > 0.5 > np.mean(without == 1)


def test_largest_keeps_each_rows_top():
    dense = np.random.default_rng(0).random((20, 30), np.float32) * (np.arange(20)[:, None] > np.arange(30))
    kept = largest(matrix(*dense.nonzero(), dense.shape, dense[dense > 0]), 5).toarray()
    assert np.array_equal(kept, dense * (dense >= np.sort(dense)[:, [-5]]))


@pytest.mark.parametrize("unseen", [0, 1])
def test_confidence_recovers_the_true_chance_though_test_links_are_missing_unlabelled(unseen):
    random = np.random.default_rng(0)
    inputs = np.column_stack([random.normal(size=20_000), np.ones(20_000)])
    chance = confidence(np.array([1.5, -0.5]), inputs)
    recovered = random.random(20_000) < chance
    # Nine heads in ten lack a hidden link, and as many again lack a test link and look just the same.
    twins = (recovered | (random.random(20_000) < 0.9)) & bool(unseen)
    rows, labels = np.vstack([inputs, inputs[twins]]), np.append(recovered, np.zeros(twins.sum(), bool))
    fitted = fit_confidence(rows, labels, np.ones(len(rows)), np.full(len(rows), 0.9), unseen)
    assert np.abs(confidence(fitted, inputs) - chance).mean() < 0.02


def test_the_optimiser_steps_as_torchs_own_does():
    ours, theirs = (torch.linspace(-1, 1, 5).requires_grad_() for _ in range(2))
    optimiser = OneCycleAdamW([ours], steps=50)
    reference = torch.optim.AdamW([theirs], weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(reference, 0.012, total_steps=50, pct_start=0.1)
    for _ in range(50):
        optimiser.descend(list(torch.autograd.grad((ours - 3).pow(4).sum(), ours)))
        reference.zero_grad()
        (theirs - 3).pow(4).sum().backward()
        reference.step()
        schedule.step()
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("seed", range(5))
def test_reach_is_the_closure_even_with_cycles(seed):
    edges = np.random.default_rng(seed).random((30, 30)) < 0.05
    paths = edges @ np.linalg.matrix_power(edges | np.eye(30, dtype=bool), 30)
    assert np.array_equal(reach(matrix(*edges.nonzero(), edges.shape)).toarray(), paths)
