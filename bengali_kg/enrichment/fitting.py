"""Fitting a ranker, such that no feature of a row has seen that row's pair.

The scorer learns by cross-fitting: one part of the pairs is hidden at a time, and described from the others. One
embedding can't be cross-fitted like that, so it is trained without the validation pairs and blended in on those.
The confidence is fitted on them too.
"""

import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from bengali_kg.embedding.model import Model
from bengali_kg.embedding.scoring import relation_maps
from bengali_kg.enrichment.confidence import Reals, confidence_inputs, fit_confidence, minimise
from bengali_kg.enrichment.features import Features
from bengali_kg.enrichment.lexicon import Heads, Lexicon
from bengali_kg.enrichment.network import Network
from bengali_kg.enrichment.queries import Queries, draw_queries
from bengali_kg.enrichment.ranker import Proposer, Ranked, Ranker
from bengali_kg.enrichment.scorer import Examples, fit_scorer
from bengali_kg.enrichment.sparse import values_at
from bengali_kg.evaluation.synsets import synset_model
from bengali_kg.wordnet.relations import HYPERNYMY
from bengali_kg.wordnet.relations import relation as meaning_of

PARTS, FEW_PARTS, FEW_LINKS = 10, 4, 5000  # each part has a fixed cost, which a small wordnet would not repay
MOST, MOST_BACKWARD, SPARE = 2600, 300, 60  # queries for each part and relation
VALIDATION_SPARE = 400
NO_GLOSS = 10  # one head in so many hides its gloss, as a new word has none


def fit_ranker(
    lexicon: Lexicon,
    senses: pa.Table,
    edges: pa.Table,
    validation: pa.Table,
    embedding: Model,
    unseen: float,
    progress: Callable[[float], None] = lambda done: None,
) -> Ranker:
    """`edges` have no validation pair, and `embedding` was trained on them alone.

    `unseen` is how many more links are missing from `edges` for each validation link: 1 in a fold, for its test set.
    """
    network, hidden = Network.of(lexicon, edges), Network.of(lexicon, validation)
    relations = sorted({HYPERNYMY, *network.relations})
    examples = _cross_fitted(lexicon, network, relations, lambda done: progress(0.55 * done))
    scorer = fit_scorer(examples, len(relations), lambda done: progress(0.55 + 0.35 * done))
    del examples
    model = synset_model(embedding, senses, lexicon.ids, relations)
    maps = relation_maps(model.name, model.relation_vectors[: len(relations)])
    ranker = Ranker(relations, scorer, model.word_vectors, maps, np.array([1.0, 0]), np.empty(0))

    trials = []
    for relation in filter(lambda name: meaning_of(name).forward, relations):
        proposer = Proposer(ranker, lexicon, network, relation)
        queries = draw_queries(lexicon, network, relation, hidden[relation], len(lexicon), VALIDATION_SPARE, seed=0)
        for chunk in queries.chunks():
            trials.append((proposer.index, chunk, proposer.rank(Heads.of(lexicon, chunk.heads)), hidden[relation]))
            progress(0.95)
    ranker = replace(ranker, blend=_fit_blend(trials, ranker.blend))
    return replace(ranker, calibration=_fit_calibration(trials, ranker, unseen))


def _cross_fitted(
    lexicon: Lexicon, network: Network, relations: list[str], progress: Callable[[float], None]
) -> Examples:
    pairs = np.sort(network.triples[:, [0, 2]]).astype("<i8")
    parts = PARTS if len(pairs) > FEW_LINKS else FEW_PARTS
    part_of = np.array([zlib.crc32(pair.tobytes()) for pair in pairs]) % parts
    asked = []
    for part in range(parts):
        rest, hidden = network.subset(part_of != part), network.subset(part_of == part)
        for relation in (name for name in relations if hidden[name].nnz):
            missing = hidden[relation]
            most, spare = (MOST, min(SPARE, missing.nnz)) if meaning_of(relation).forward else (MOST_BACKWARD, 0)
            asked.append((rest, relation, missing, draw_queries(lexicon, rest, relation, missing, most, spare, part)))

    # The features are most of a run's memory, so they are written straight into their final place.
    total, done, examples = sum(len(queries.heads) for *_, queries in asked), 0, None
    while asked:
        rest, relation, missing, queries = asked.pop()
        features = Features(lexicon, rest, relation)
        for heads, _ in queries.chunks():
            tails, described = features.shortlists(Heads.of(lexicon, heads).without_gloss(heads % NO_GLOSS == 0))
            examples = examples or Examples.empty(total, *described.shape[1:])
            rows = slice(done, done + len(heads))
            examples.relations[rows], examples.features[rows] = relations.index(relation), described
            examples.listed[rows], examples.hidden[rows] = tails >= 0, values_at(missing[heads], tails) > 0
            progress((done := done + len(heads)) / (total + 1))
    assert examples, "every training set has a link"
    return examples


Trial = tuple[int, Queries, Ranked, csr_array]  # a relation, its queries, their shortlists, and all its hidden links


def _fit_blend(trials: list[Trial], prior: Reals) -> Reals:
    """The blend that best orders the validation shortlists that have a hidden link."""
    rows = []
    for _, queries, ranked, hidden in trials:
        found = values_at(hidden[queries.heads], ranked.tails) > 0
        rows.append([column[found.any(axis=1)] for column in (ranked.parts[:, :-1], ranked.tails >= 0, found)])
    inputs, mask, truth = map(np.concatenate, zip(*rows, strict=True))
    target = truth / truth.sum(axis=1, keepdims=True)

    def loss(blend: Reals) -> tuple[float, Reals]:
        scores = np.where(mask, inputs @ blend, -1e4)
        chances = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return -np.sum(target * chances), np.einsum("qt,qtk->k", np.exp(chances) - target, inputs)

    return minimise(loss, prior, pull=20)


def _fit_calibration(trials: list[Trial], ranker: Ranker, unseen: float) -> Reals:
    # By relation, the heads that are without it: those whose link is hidden for validation, and all of them.
    unlinked = np.zeros((len(ranker.relations), 2))
    for relation, (heads, weights), ranked, hidden in trials:
        unlinked[relation] += [weights @ (~ranked.linked & (hidden[heads].sum(axis=1) > 0)), weights @ ~ranked.linked]
    bereft = unlinked[:, 0] / np.maximum(unlinked[:, 1] - unlinked[:, 0], unlinked[:, 0]).clip(1)

    rows = []
    for relation, (heads, weights), ranked, hidden in trials:
        tails, beliefs = ranked.best(ranker.blend)
        query, place = np.nonzero(tails >= 0)
        inputs = confidence_inputs(beliefs, relation, len(ranker.relations), ranked.linked)[query, place]
        recovered = values_at(hidden[heads], tails)[query, place] > 0
        rows.append([inputs, recovered, weights[query], bereft[relation] * ~ranked.linked[query]])
    inputs, recovered, weights, bereft = map(np.concatenate, zip(*rows, strict=True))
    return fit_confidence(inputs, recovered, weights, bereft, unseen)
