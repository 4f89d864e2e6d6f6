"""What follows from the log of reviewers' verdicts, as views, so that an import shows at once."""

import duckdb

# DuckDB 1.x clients read these views too, and have no function if() in a stored view.

# What makes two verdicts be on the same link: its relation, its two ends and, unless it is symmetric, its direction.
_SAME_LINK = """relation, least(head_id, tail_id), greatest(head_id, tail_id), "symmetric" OR head_id < tail_id"""
_IS_REVIEWERS_LATEST = f"id = max(id) OVER (PARTITION BY reviewer, {_SAME_LINK})"

_ON_THE_PROPOSAL = "SELECT * EXCLUDE (better_pos, better_words), NULL::BIGINT AS instead_of FROM latest"
# A row that names a better target also accepts the link to that.
_ON_THE_BETTER_TARGET = """
    SELECT * EXCLUDE (better_pos, better_words) REPLACE (
        'accept' AS verdict, better_id AS tail_id, better_pos AS tail_pos, better_words AS tail_words, NULL AS better_id
    ), tail_id AS instead_of
    FROM latest WHERE better_id IS NOT NULL
"""
# A reviewer who later accepts a hypernym no longer holds its head to be a root.
_LAST_ACCEPTANCE = "max(id) FILTER (verdict = 'accept') OVER (PARTITION BY reviewer, head_id, relation)"
_VERDICT_NOW = f"CASE WHEN verdict = 'root' AND id < {_LAST_ACCEPTANCE} THEN 'reject' ELSE verdict END"

_SOMEONE_ACCEPTS = f"bool_or(verdict = 'accept') OVER (PARTITION BY {_SAME_LINK})"
_SOMEONE_REJECTS = f"bool_or(verdict = 'reject') OVER (PARTITION BY {_SAME_LINK})"
_SOMEONE_SEES_A_ROOT = "bool_or(verdict = 'root') OVER (PARTITION BY head_id, relation)"

_AN_END_IS_GONE = "head.words IS NULL OR tail.words IS NULL"
_AN_END_HAS_CHANGED = """
    list_sort(head.words) != list_sort(head_words) OR head.pos != head_pos
    OR list_sort(tail.words) != list_sort(tail_words) OR tail.pos != tail_pos
"""

VIEWS = f"""
CREATE VIEW decisions AS
WITH latest AS (
    FROM decision_log QUALIFY {_IS_REVIEWERS_LATEST}
), by_link AS (
    FROM ({_ON_THE_PROPOSAL} UNION ALL BY NAME {_ON_THE_BETTER_TARGET}) QUALIFY {_IS_REVIEWERS_LATEST}
), verdicts AS (
    SELECT * REPLACE ({_VERDICT_NOW} AS verdict) FROM by_link
)
SELECT verdicts.* EXCLUDE ("symmetric"),
    {_SOMEONE_ACCEPTS} AND ({_SOMEONE_REJECTS} OR {_SOMEONE_SEES_A_ROOT}) AS disputed,
    CASE WHEN {_AN_END_IS_GONE} THEN 'gone' WHEN {_AN_END_HAS_CHANGED} THEN 'changed' END AS flag
FROM verdicts LEFT JOIN synsets head ON head.synset_id = head_id LEFT JOIN synsets tail ON tail.synset_id = tail_id
ORDER BY id, instead_of NULLS FIRST;

CREATE VIEW accepted_links AS
SELECT arg_min(head_id, id) AS head_id, relation, arg_min(tail_id, id) AS tail_id,
    list(reviewer ORDER BY reviewer) AS reviewers, max(time) AS time, string_agg(note, ' ' ORDER BY id) AS note
FROM decisions JOIN (SELECT id, "symmetric" FROM decision_log) USING (id)
WHERE verdict = 'accept' AND NOT disputed AND flag IS NULL
GROUP BY {_SAME_LINK} ORDER BY ALL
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
