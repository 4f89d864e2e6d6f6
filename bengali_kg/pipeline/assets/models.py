"""The embedding models and the ranker. torch is imported only once a task has to run."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from bengali_kg.embedding.devices import settled
from bengali_kg.embedding.graph import Split
from bengali_kg.embedding.recipe import Recipe
from bengali_kg.embedding.tasks import Progress
from bengali_kg.enrichment.links.texts import Sources
from bengali_kg.evaluation.encoding import split_of
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE, WHOLE, edges_of, without_pairs
from bengali_kg.evaluation.search import run_trial, trial_metrics
from bengali_kg.pipeline.declaring import Files, Made, Task, asset
from bengali_kg.pipeline.recording import record_trainings
from bengali_kg.pipeline.run import Run
from bengali_kg.pipeline.tasks import each_ranker, each_training, each_trial
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.tables import TRIALS

if TYPE_CHECKING:
    from bengali_kg.enrichment.links.encoder import Encodings
    from bengali_kg.enrichment.links.profiles import Profiles
    from bengali_kg.enrichment.links.ranker import Ranker
    from bengali_kg.enrichment.links.scorer import Scorer

MODEL = Files(
    "model",
    "An embedding model for each fold of each protocol.",
    "bengali_kg.embedding.model:Model",
    models={
        "distmult": "DistMult, the sum of head · relation · tail. It can't tell a pair from its reverse.",
        "complex": "ComplEx, which is DistMult over complex numbers and so has direction.",
        "hole": "HolE, the circular correlation of head and tail. It is equivalent to ComplEx.",
    },
)
PROFILES = Files(
    "profiles", "What the synsets' words and glosses say of them.", "bengali_kg.enrichment.links.profiles:Profiles"
)
ENCODINGS = Files(
    "encodings",
    "A sentence encoder's vector for each synset, if the setting `encoder` names one.",
    "bengali_kg.enrichment.links.encoder:Encodings",
)
LINK_SCORER = Files(
    "link_scorer",
    "Scores a synset's missing links by its words and glosses in each language, the ontology and the graph. It learns "
    "from the pairs that no set holds out, so the one that is measured is the one that proposes.",
    "bengali_kg.enrichment.links.scorer:Scorer",
)
RANKER = Files(
    "ranker",
    "The link scorer, with a confidence that is fitted for each leak-free fold, and for the whole wordnet.",
    "bengali_kg.enrichment.links.ranker:Ranker",
)
RANKERS_AT_ONCE = 2  # each has threads of its own


def recipe_has_changed(run: Run, trained: Artifact) -> bool:
    recipes = run.recipes(trained.labels.get("protocol", PAPER_PROTOCOL))
    recipe = recipes.named(trained.labels["recipe"], trained.labels["engine"], trained.labels["model"])
    return recipe is not None and asdict(recipe) != trained.facts["settings"]


@asset(MODEL, each=each_training, record=record_trainings, is_outdated=recipe_has_changed)
def model(split: Split, model_name: str, recipe: Recipe, device: str, native_bf16: bool, progress: Progress) -> Made:
    from bengali_kg.embedding.training import train

    exact = settled(recipe, device, native_bf16)
    trained, losses = train(model_name, exact, split.vocabulary, split.train, device, progress)
    return Made(trained, _training_facts(recipe, exact, losses))


@asset(ENCODINGS, record=lambda run, made: run.remember("encoder"))
def encodings(base_synsets: pa.Table, encoder: str, device: str, progress: Progress) -> Encodings:
    from bengali_kg.enrichment.links.encoder import Encodings

    return Encodings.of(encoder, base_synsets, device, progress)


@asset(PROFILES)
def profiles(
    base_synsets: pa.Table, parallel_synsets: pa.Table, ontology: pa.Table, dictionary: pa.Table, encodings: Encodings
) -> Profiles:
    from bengali_kg.enrichment.links.profiles import Profiles

    return Profiles.of(base_synsets, Sources(parallel_synsets, ontology, dictionary), encodings)


@asset(LINK_SCORER, each=lambda run: [Task({"protocol": LEAK_FREE, "model": "ranker"})])
def link_scorer(
    profiles: Profiles, training_edges: pa.Table, edge_folds: pa.Table, edge_validation: pa.Table, progress: Progress
) -> Scorer:
    from bengali_kg.enrichment.links.fitting import fit_scorer

    return fit_scorer(profiles, without_pairs(edges_of(training_edges, WHOLE), edge_folds, edge_validation), progress)


@asset(
    RANKER,
    each=each_ranker(lambda run: FOLDS, protocol=LEAK_FREE, model="ranker", recipe="tuned", engine="torch"),
    record=record_trainings,
    at_once=RANKERS_AT_ONCE,
)
def ranker(
    link_scorer: Scorer,
    profiles: Profiles,
    training_edges: pa.Table,
    edge_validation: pa.Table,
    fold: int,
    progress: Progress,
) -> Ranker:
    from bengali_kg.enrichment.links.fitting import fit_ranker

    edges = without_pairs(edges_of(training_edges, fold), edge_validation)
    return fit_ranker(link_scorer, profiles, edges, edge_validation, float(fold != WHOLE), progress)


@asset(TRIALS, each=each_trial, record=record_trainings, is_outdated=recipe_has_changed)
def trials(
    base_senses: pa.Table,
    triples: pa.Table,
    validation: pa.Table,
    model_name: str,
    recipe: Recipe,
    device: str,
    native_bf16: bool,
    progress: Progress,
) -> Made:
    """The job `search` makes these. As an asset in Dagster, they would be part of every "Materialize all"."""
    split, exact = split_of(base_senses, triples, held_out=validation), settled(recipe, device, native_bf16)
    trial = run_trial(model_name, exact, split, device, progress)
    row = {**trial_metrics(split, trial), "train_seconds": trial.train_seconds, "device": device}
    rows = pa.Table.from_pylist([row | {"settings": json.dumps(asdict(recipe))}])
    return Made(rows, row | _training_facts(recipe, exact, trial.losses) | {"protocol": "search"})


def _training_facts(recipe: Recipe, exact: Recipe, losses: list[float]) -> dict[str, Any]:
    return {"settings": asdict(recipe), "precision": vars(exact).get("precision", "fp32"), "losses": losses}
