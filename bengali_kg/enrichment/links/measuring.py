"""Measuring a ranker on a fold's test edges."""

from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.queries import draw_queries
from bengali_kg.enrichment.links.ranker import Proposer, Ranker
from bengali_kg.enrichment.sparse import values_at
from bengali_kg.enrichment.threads import side_by_side
from bengali_kg.evaluation.calibration import FIGURES, calibration_figures
from bengali_kg.wordnet.relations import link_name

SPARE = 500  # heads without a hidden link, both with and without a known one, for each relation
TIED = 1e-4  # scores closer than this tie: a matrix product can round the same features in two ways


def ranker_ranks(
    ranker: Ranker,
    profiles: Profiles,
    training: pa.Table,
    test: pa.Table,
    progress: Progress = lambda done: None,
    without: str = "",
) -> NDArray[np.float64]:
    """The filtered rank of each test edge's tail. One that is not on the shortlist comes last of all synsets.

    The heads are described `without` that view.
    """
    network, hidden = Network.of(profiles, training), Network.of(profiles, test)
    heads, tails = (profiles.index(test[end].to_numpy()) for end in ("head_id", "tail_id"))
    relations = np.array([link_name(name) for name in test["relation"].to_pylist()])
    ranks = np.full(len(test), float(len(profiles)))
    for done, relation in enumerate(ranker.relations):
        if relation not in relations:
            continue
        proposer = Proposer(ranker, profiles, network, relation)
        for chunk in draw_queries(profiles, network, relation, hidden[relation], len(profiles), 0, seed=0).chunks():
            asked = np.sort(chunk.heads)
            described = Heads.of(profiles, asked).without(lambda name: name.view == without, np.ones(len(asked), bool))
            ranked = proposer.rank(described)
            edges = np.flatnonzero((relations == relation) & np.isin(heads, asked))
            row, scores = np.searchsorted(asked, heads[edges]), ranked.scores[:, :-1]
            rivals = np.where(values_at(hidden[relation][asked], ranked.tails) > 0, -np.inf, scores)
            listed, place = np.nonzero(ranked.tails[row] == tails[edges, None])
            own, others = scores[row[listed], place][:, None], rivals[row[listed]]
            if not np.isfinite(own).all():
                raise FloatingPointError("The scores of the ranker are not finite, so they can't be ranked.")
            ranks[edges[listed]] = 1 + (others > own + TIED).sum(axis=1) + (abs(others - own) <= TIED).sum(axis=1) / 2
            progress(done / len(ranker.relations))
    return ranks


def ranker_calibration(
    ranker: Ranker, profiles: Profiles, training: pa.Table, test: pa.Table, progress: Progress = lambda done: None
) -> pa.Table:
    """How well the confidence in each query's top proposal holds, by relation and by kind of head."""
    network, hidden = Network.of(profiles, training), Network.of(profiles, test)
    relations = [name for name in ranker.proposed_relations if hidden[name].nnz]
    figures = list(chain(*side_by_side(partial(_calibration, ranker, profiles, network, hidden), relations, progress)))
    return pa.table({name: [row[name] for row in figures] for name in ("relation", "heads", *FIGURES)})


def _calibration(
    ranker: Ranker, profiles: Profiles, network: Network, hidden: Network, relation: str
) -> list[dict[str, object]]:
    proposer, rows = Proposer(ranker, profiles, network, relation), []
    for chunk in draw_queries(profiles, network, relation, hidden[relation], len(profiles), SPARE, seed=1).chunks():
        tails, confidence = proposer.propose(ranked := proposer.rank(Heads.of(profiles, chunk.heads)))
        recovered = values_at(hidden[relation][chunk.heads], tails[:, :1])[:, 0] > 0
        top = {"confidence": confidence[:, 0], "recovered": recovered, "weights": chunk.weights}
        rows.append(pa.table(top | {"linked": ranked.linked}).filter(tails[:, 0] >= 0))
    every, figures = pa.concat_tables(rows), list[dict[str, object]]()
    for heads, chosen in {"all": every, "unlinked": every.filter(~pc.field("linked"))}.items():
        if len(chosen):
            columns = {name: chosen[name].to_numpy().astype(float) for name in ("confidence", "recovered", "weights")}
            figures.append({"relation": relation, "heads": heads, **calibration_figures(**columns)})
    return figures
