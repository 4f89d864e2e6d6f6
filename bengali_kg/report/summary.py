"""The results in words and cells, for the terminal, the UI and the report alike."""

from typing import NamedTuple

from bengali_kg.embedding.recipes import MODELS
from bengali_kg.evaluation import paper
from bengali_kg.evaluation.folds import FOLDS, PAPER_PROTOCOL
from bengali_kg.evaluation.leak_free import LEAK_FREE
from bengali_kg.evaluation.metrics import METRICS
from bengali_kg.evaluation.new_words import NEW_WORDS
from bengali_kg.report.methods import (
    Connection,
    Row,
    best_first,
    contrast,
    is_baseline,
    method_name,
    recipe_name,
    results_of,
)
from bengali_kg.warehouse.artifacts import Artifact, Current
from bengali_kg.warehouse.store import Store
from bengali_kg.warehouse.views import connect, holds_sample
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

HEADER = ["model", "recipe", "MRR", "Hits@1", "Hits@3", "Hits@10"]
CONFIDENT = 0.8
BEST_TRIALS = 5
ENOUGH = 50  # test edges in a fold, for a relation to get a row of its own


class Section(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


HOW_TO_REVIEW = Section("", [], [], ["To review the proposed words, links and moves: bengali-kg review serve"])


def describe_data(current: Current) -> str:
    source = current.one("source").facts
    rejected = sum(table.facts["rows"] for name in ("rejected_rows", "rejected_entries") for table in current.all(name))
    names = ("synsets", "edges", "triples", "findings", "suggestions", "moves", "word_suggestions")
    counts = [f"{table.facts['rows']:,} {table.name}" for name in names for table in current.all(name)]
    counts.append(f"{rejected:,} rejected lines" + (" (see the view rejected_rows)" if rejected else ""))
    return f"{source['language'].title()} from {source['origin']}: {', '.join(counts)}."


def summarise_results(store: Store) -> list[Section]:
    sections = []
    with connect(store) as connection:
        if results := results_of(connection, PAPER_PROTOCOL):
            sections.append(overall(connection, PAPER_PROTOCOL, results))
        if results := results_of(connection, LEAK_FREE):
            notes = ["The view metrics has every relation.", *_confidence(connection)]
            sections.append(overall(connection, LEAK_FREE, results))
            sections.append(by_relation(connection, LEAK_FREE, results, ENOUGH)._replace(notes=notes))
        if results := results_of(connection, NEW_WORDS):
            sections.append(overall(connection, NEW_WORDS, results))
        if store.current().all("word_suggestions"):
            sections += [proposed_words(connection), HOW_TO_REVIEW]
    return sections + _sample_notice(store.current())


def summarise_proposals(store: Store) -> list[Section]:
    with connect(store) as connection:
        words = proposed_words(connection)
    return [words, HOW_TO_REVIEW, *_sample_notice(store.current())]


def summarise_trials(by_model: dict[str, list[Artifact]], current: Current) -> list[Section]:
    """The best of each model's trials, which come in order."""
    rows = [
        [
            model,
            recipe_name(trial.labels),
            *("diverged" if trial.facts[name] is None else f"{trial.facts[name]:.3f}" for name in METRICS),
            f"{trial.facts['train_seconds']:.1f} s",
        ]
        for model, trials in by_model.items()
        for trial in trials[:BEST_TRIALS]
    ]
    note = (
        f"Filtered ranks of {current.one('validation').facts['rows']:,} validation triples; no test set was scored. "
        f"The view trials has all {sum(map(len, by_model.values())):,} trials."
    )
    return [Section("The best trials", [*HEADER, "training"], rows, [note]), *_sample_notice(current)]


def overall(connection: Connection, protocol: str, results: list[Row]) -> Section:
    if protocol == NEW_WORDS:
        note = "The rank of a hidden word's best synset among all synsets. Words that are really missing are harder."
        return Section("new_words: words held out", HEADER, _rows(results), [note, *_lead(connection, results)])
    if protocol == LEAK_FREE:
        notes = ["The filtered rank of each test edge's tail among all synsets.", *_leakage(connection, LEAK_FREE)]
        return Section("leak_free: synset pairs held out", HEADER, _rows(results), notes + _lead(connection, results))
    rows, first = _rows(results), results[0]
    engines = sorted({f"{row['engine']} on {row['device']}" for row in results if row["model"] in MODELS})
    notes = [
        f"Filtered ranks among all words: mean ± standard deviation over {len(FOLDS)} folds of "
        f"{first['held_out']:,} test triples (split_seed {first['split_seed']}). "
        f"Trained with {', '.join(engines)}.",
        *_leakage(connection, PAPER_PROTOCOL),
        *_lead(connection, results),
    ]
    if first["data"] == "bengali":
        rows += [
            [model, "published", *(f"{given[name]:.3f}" for name in METRICS)]
            for model, given in paper.PUBLISHED.items()
        ]
        [counts] = connection.execute(
            "SELECT (SELECT count(*) FROM synsets), count(*), count(DISTINCT relation) FROM edges"
        ).fetchall()
        theirs = "{synsets:,} synsets, {edges:,} edges and {relations} relations".format_map(paper.SIZES)
        notes.append(
            f"Published: Bhattacharyya and Jana (2022), on {theirs}. "
            f"This data has {counts[0]:,}, {counts[1]:,} and {counts[2]}. {paper.WHY_HIGHER}"
        )
    return Section("paper: word triples held out", HEADER, rows, notes)


def proposed_words(connection: Connection) -> Section:
    sql = """
        SELECT kind, count(*) FILTER (confidence >= ?), count(*) FROM word_suggestions GROUP BY kind ORDER BY 2 DESC, 1
    """
    rows = [
        [kind, f"{confident:,}", f"{count:,}"]
        for kind, confident, count in connection.execute(sql, [CONFIDENT]).fetchall()
    ]
    [(languages, entries, groups)] = connection.execute("""
        SELECT (SELECT list(DISTINCT language) FROM parallel_synsets), (SELECT count(*) FROM dictionary),
            (SELECT count(*) FROM thesaurus)
    """).fetchall()
    evidence = ["spelling", *sorted(map(str.title, languages or []))]
    evidence += [f"{entries:,} entries of a dictionary"] * bool(entries)
    evidence += [f"{groups:,} groups of synonyms"] * bool(groups)
    note = f"Evidence: {', '.join(evidence)}."
    header = ["kind", f"confidence {CONFIDENT} or more", "all"]
    return Section("Words that the wordnet may lack", header, rows, [note if rows else "No word is proposed."])


def by_relation(connection: Connection, protocol: str, results: list[Row], enough: int) -> Section:
    """Hypernymy, the relations with `enough` queries in a fold, and the queries whose words are and are not linked."""
    groups: dict[tuple[str, int], dict[tuple[str, ...], float]] = {}
    for name, queries, *method, mrr in connection.execute(
        """
        WITH chosen AS (FROM metrics WHERE protocol = $protocol), parts AS (
            SELECT relation AS name, 0 AS place, fold, model, recipe, engine, queries AS n, mrr FROM chosen
            UNION ALL SELECT 'words linked', 1, fold, model, recipe, engine, linked_queries, linked_mrr FROM chosen
            UNION ALL
            SELECT 'not linked', 1, fold, model, recipe, engine, queries - linked_queries, unlinked_mrr FROM chosen
        )
        SELECT name, round(avg(n))::INT AS queries, model, recipe, engine, avg(mrr) FROM (
            SELECT name, place, fold, model, recipe, engine, sum(n) AS n, weighted_avg(mrr, n) AS mrr
            FROM parts WHERE parts.n > 0 GROUP BY ALL
        ) GROUP BY name, place, model, recipe, engine HAVING queries >= $enough OR place = 1 OR name = 'hypernymy'
        ORDER BY place, queries DESC, name
        """,
        {"protocol": protocol, "enough": enough},
    ).fetchall():
        groups.setdefault((name, queries), {})[tuple(method)] = mrr
    # With whole pairs held out, there is no inverse to look up.
    shown = [row for row in results if (protocol, row["model"]) != (LEAK_FREE, "inverse_lookup")]
    methods = [(row["model"], row["recipe"], row["engine"]) for row in shown]
    rows = [
        [name, f"{queries:,}", *(f"{mrr[method]:.3f}" if method in mrr else "" for method in methods)]
        for (name, queries), mrr in groups.items()
    ]
    return Section(f"{protocol}: MRR by relation", ["", "queries", *map(method_name, shown)], rows, [])


def _sample_notice(current: Current) -> list[Section]:
    return [Section("", [], [], [SAMPLE_NOTICE])] if holds_sample(current) else []


def _lead(connection: Connection, results: list[Row]) -> list[str]:
    """How the best method compares with the next."""
    ranked = best_first(results)
    return list(filter(None, (contrast(connection, ranked[0], second) for second in ranked[1:2])))


def _rows(results: list[Row]) -> list[list[str]]:
    return [
        [
            row["model"],
            "baseline" if is_baseline(row) else recipe_name(row),
            *(f"{row[name]:.3f} ±{row[f'{name}_std']:.3f}".replace("±0.", "±.") for name in METRICS),
        ]
        for row in results
    ]


def _leakage(connection: Connection, protocol: str) -> list[str]:
    moral = "" if protocol == LEAK_FREE else " So this measures recall of what the wordnet already says."
    sql = "SELECT avg(synsets_linked), avg(words_linked) FROM leakage WHERE protocol = ? GROUP BY protocol"
    return [
        f"Training links the two synsets of {synsets:.0%} of the test rows, and the two words of {words:.0%}.{moral}"
        for synsets, words in connection.execute(sql, [protocol]).fetchall()
    ]


def _confidence(connection: Connection) -> list[str]:
    sql = """
        SELECT avg(precision_at_200), avg(error) FROM calibration
        WHERE relation = 'hypernymy' AND heads = 'unlinked' GROUP BY relation
    """
    return [
        f"Where hypernyms were hidden, {precision:.0%} of the ranker's most confident ones (up to 200) recover them, "
        f"and its confidence is off by {error:.3f} on average. The links that the wordnet really lacks are harder, so "
        "fewer of the suggestions are right."
        for precision, error in connection.execute(sql).fetchall()
    ]
