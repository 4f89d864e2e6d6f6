"""What the results teach, in sentences. Each follows from the figures, and says so also when they disappoint."""

from collections.abc import Iterator
from typing import NamedTuple

from bengali_kg.embedding.recipes import MODELS
from bengali_kg.evaluation import paper
from bengali_kg.evaluation.folds import PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.evaluation.new_words import NEW_WORDS
from bengali_kg.report.methods import Connection, Row, best_first, contrast, is_baseline, method_name, results_of


class Lesson(NamedTuple):
    anchor: str  # of the part of the page that has the details
    topic: str
    text: str


def lessons(connection: Connection, totals: Row, coverage: list[Row]) -> list[Lesson]:
    recall, links, words = (results_of(connection, protocol) for protocol in (PAPER_PROTOCOL, LEAK_FREE, NEW_WORDS))
    found = {
        ("words", "Missing words"): _of_words(totals, coverage, words),
        ("suggestions", "Missing links"): _of_links(connection, totals, links),
        ("findings", "Faults"): iter([f"The checks found {totals['findings']:,} faults in the wordnet itself."]),
        (LEAK_FREE, "Embeddings, on new links"): _against_baselines(connection, links),
        (PAPER_PROTOCOL, "Embeddings, on what the wordnet already says"): _of_recall(connection, recall),
        (PAPER_PROTOCOL, "Against the paper"): _against_the_paper(recall),
        (PAPER_PROTOCOL, "Against DGL-KE"): _against_dglke(connection, recall),
    }
    return [Lesson(*title, text) for title, sentences in found.items() if (text := " ".join(filter(None, sentences)))]


def _of_words(totals: Row, coverage: list[Row], results: list[Row]) -> Iterator[str]:
    yield f"{totals['words']:,} words are proposed for synsets, {totals['confident_words']:,} of them confidently."
    for row in coverage[-1:]:
        yield "Of the {commonest:,} commonest words, the wordnet has {has:,}.".format_map(row)
        yield "With the confident proposals it would have {with_confident:,}.".format_map(row)
    for row in results:
        if row["model"] == "word_ranker":
            yield f"When a known word is hidden, the first proposal for it is right {row['hits_at_1']:.0%} of the time."


def _of_links(connection: Connection, totals: Row, results: list[Row]) -> Iterator[str]:
    yield f"{totals['suggestions']:,} are proposed, and another parent for {totals['moves']:,} of the synsets."
    for row in results:
        if row["model"] == "ranker":
            yield f"When a known link is hidden, the first proposal for it is right {row['hits_at_1']:.0%} of the time."
            yield from (f"The {text}" for rule in _baselines(results)[:1] if (text := contrast(connection, row, rule)))


def _against_baselines(connection: Connection, results: list[Row]) -> Iterator[str]:
    for model, rule in zip(_embeddings(results)[:1], _baselines(results)[:1], strict=False):
        yield "The best of them, against the best rule that learns nothing:"
        yield contrast(connection, model, rule)


def _of_recall(connection: Connection, results: list[Row]) -> Iterator[str]:
    models = _embeddings(results)
    for other in [row for row in models if row["model"] != models[0]["model"]][:1]:
        yield f"The best two: {contrast(connection, models[0], other)}"
    yield from _against_baselines(connection, results)


def _against_the_paper(results: list[Row]) -> Iterator[str]:
    for best in _embeddings(results)[:1]:
        if published := best["published_mrr"]:
            yield f"{method_name(best)} scores {best['mrr']:.3f}, where the paper has {published:.3f}."
            yield paper.WHY_HIGHER if best["mrr"] > published and not best["recipe"].startswith("paper") else ""


def _against_dglke(connection: Connection, results: list[Row]) -> Iterator[str]:
    for theirs in [row for row in _embeddings(results) if row["engine"] == "dglke"][:1]:
        ours = [row for row in _embeddings(results) if (row["model"], row["engine"]) == (theirs["model"], "torch")]
        yield from (contrast(connection, row, theirs) for row in ours[:1])


def _embeddings(results: list[Row]) -> list[Row]:
    return best_first([row for row in results if row["model"] in MODELS])


def _baselines(results: list[Row]) -> list[Row]:
    return sorted(filter(is_baseline, results), key=lambda row: (-round(row["mrr"], 3), row["model"] != "popularity"))
