"""The asset graph. An asset names its inputs and hands the work to a step that knows nothing of Dagster."""

from bengali_kg.build import enrichment, graph, models, ranks, releases, report, results
from bengali_kg.pipeline.steps import model_spec, report_spec, step, table_spec
from bengali_kg.recipes import MODELS

ASSETS = [
    step(
        releases.wordnet,
        table_spec("source", "wordnet"),
        table_spec("synsets", "wordnet", deps=["source"]),
        table_spec("senses", "wordnet", deps=["synsets"]),
        table_spec("edges", "wordnet", deps=["source", "synsets"]),
        table_spec("foreign_edges", "wordnet", deps=["source", "synsets"]),
        table_spec("rejected_rows", "wordnet", deps=["source"]),
        table_spec("changes", "wordnet", deps=["senses", "edges"]),
    ),
    step(graph.triples, table_spec("triples", "graph", deps=["senses", "edges"])),
    step(
        graph.folds,
        table_spec("folds", "graph", deps=["triples"]),
        table_spec("validation", "graph", deps=["triples"]),
    ),
    step(
        graph.edge_folds,
        table_spec("edge_folds", "graph", deps=["senses", "edges"]),
        table_spec("edge_validation", "graph", deps=["edges"]),
        table_spec("training_edges", "graph", deps=["edges"]),
    ),
    # One step, so that the folds of all the selected models share the cores.
    step(
        models.models,
        model_spec("distmult", "DistMult, the sum of head · relation · tail. It can't tell a pair from its reverse."),
        model_spec("complex", "ComplEx, which is DistMult over complex numbers and so has direction."),
        model_spec("hole", "HolE, the circular correlation of head and tail. It is equivalent to ComplEx."),
        can_subset=True,
    ),
    step(
        enrichment.ranker,
        model_spec(
            "ranker",
            "Ranks a synset's missing links by spelling, glosses, the graph and embeddings. One is fitted for each "
            "leak-free fold, and one on the whole wordnet.",
            deps=["synsets", "training_edges", "edge_validation"],
        ),
    ),
    step(graph.leakage, table_spec("leakage", "evaluation", deps=["folds", "edge_folds", "training_edges"])),
    step(ranks.ranks, table_spec("ranks", "evaluation", deps=[*MODELS, "ranker", "edge_folds"])),
    step(enrichment.calibration, table_spec("calibration", "evaluation", deps=["ranker", "edge_folds"])),
    step(results.metrics, table_spec("metrics", "evaluation", deps=["ranks"])),
    step(
        results.evaluation_summary,
        table_spec("evaluation_summary", "evaluation", deps=["metrics", "leakage", "calibration"]),
    ),
    step(graph.findings, table_spec("findings", "enrichment", deps=["synsets", "edges", "foreign_edges"])),
    step(enrichment.suggestions, table_spec("suggestions", "enrichment", deps=["ranker"])),
    step(ranks.predicted_triples, table_spec("predicted_triples", "enrichment", deps=MODELS)),
    step(
        report.report,
        report_spec(
            "The results as one HTML file that needs nothing else, to send to a colleague.",
            deps=["evaluation_summary", "suggestions", "findings", "changes"],
        ),
    ),
]
