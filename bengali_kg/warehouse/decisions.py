"""What follows from the log of reviewers' verdicts, as views, so that an import shows at once."""

import duckdb

# These views are also read by DuckDB 1.x clients, which have no function if() in a stored view.
_LINK = """relation, least(head_id, tail_id), greatest(head_id, tail_id), "symmetric" OR head_id < tail_id"""

VIEWS = f"""
CREATE VIEW decisions AS
WITH latest AS (
    FROM decision_log QUALIFY id = max(id) OVER (PARTITION BY reviewer, {_LINK})
), expanded AS (
    FROM (
        SELECT * EXCLUDE (better_pos, better_words), NULL::BIGINT AS instead_of FROM latest
        UNION ALL BY NAME
        SELECT * EXCLUDE (better_pos, better_words)
            REPLACE ('accept' AS verdict, better_id AS tail_id, better_pos AS tail_pos, better_words AS tail_words,
                NULL AS better_id), tail_id AS instead_of
        FROM latest WHERE better_id IS NOT NULL
    ) QUALIFY id = max(id) OVER (PARTITION BY reviewer, {_LINK})
), verdicts AS (
    -- A reviewer who later accepts a hypernym no longer holds its head to be a root.
    SELECT * REPLACE (CASE
        WHEN verdict = 'root'
            AND id < max(id) FILTER (verdict = 'accept') OVER (PARTITION BY reviewer, head_id, relation)
        THEN 'reject' ELSE verdict
    END AS verdict) FROM expanded
)
SELECT verdicts.* EXCLUDE ("symmetric"),
    bool_or(verdict = 'accept') OVER link AND (
        bool_or(verdict = 'reject') OVER link OR bool_or(verdict = 'root') OVER (PARTITION BY head_id, relation)
    ) AS disputed,
    CASE
        WHEN head.words IS NULL OR tail.words IS NULL THEN 'gone'
        WHEN list_sort(head.words) != list_sort(head_words) OR list_sort(tail.words) != list_sort(tail_words)
            OR head.pos != head_pos OR tail.pos != tail_pos THEN 'changed'
    END AS flag
FROM verdicts LEFT JOIN synsets head ON head.synset_id = head_id LEFT JOIN synsets tail ON tail.synset_id = tail_id
WINDOW link AS (PARTITION BY {_LINK})
ORDER BY id, instead_of NULLS FIRST;

CREATE VIEW accepted_links AS
SELECT arg_min(head_id, id) AS head_id, relation, arg_min(tail_id, id) AS tail_id,
    list(reviewer ORDER BY reviewer) AS reviewers, max(time) AS time, string_agg(note, ' ' ORDER BY id) AS note
FROM decisions JOIN (SELECT id, "symmetric" FROM decision_log) USING (id)
WHERE verdict = 'accept' AND NOT disputed AND flag IS NULL GROUP BY {_LINK} ORDER BY ALL
"""

# Every link that was ever decided, in each direction that means the same.
_DECIDED = """
    SELECT head_id, relation, tail_id, "symmetric" FROM decision_log WHERE verdict != 'unsure'
    UNION ALL SELECT head_id, relation, better_id, "symmetric" FROM decision_log WHERE better_id IS NOT NULL
"""
DECIDED = f"""
SELECT head_id, relation, tail_id FROM ({_DECIDED})
UNION ALL SELECT tail_id, relation, head_id FROM ({_DECIDED}) WHERE "symmetric"
"""
# The links that reviewers have taken back, if an earlier export added them.
REFUSED = """
SELECT head_id, relation, tail_id FROM decisions WHERE verdict IN ('reject', 'root') OR disputed OR flag IS NOT NULL
"""
ROOTS = "SELECT head_id FROM decisions WHERE verdict = 'root'"


def undecided(suggestions: str) -> str:
    return f"""
        FROM ({suggestions}) ANTI JOIN ({DECIDED}) USING (head_id, relation, tail_id)
        WHERE NOT (relation = 'hypernymy' AND head_id IN ({ROOTS}))
    """


def standing(connection: duckdb.DuckDBPyConnection) -> str:
    """Where the review stands, in a sentence or two."""
    [(accepted, disputed, flagged)] = connection.execute("""
        SELECT (SELECT count(*) FROM accepted_links), count(DISTINCT (head_id, relation, tail_id)) FILTER (disputed),
            count(DISTINCT (head_id, relation, tail_id)) FILTER (flag IS NOT NULL)
        FROM decisions
    """).fetchall()
    left_out = f" Exports leave out {disputed:,} disputed and {flagged:,} flagged ones; see the view decisions."
    return f"Accepted links: {accepted:,}." + (left_out if disputed or flagged else "")
