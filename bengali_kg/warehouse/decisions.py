"""What the verdicts close to further proposals, as SQL, so that an import shows at once."""

_IN_FORCE = "FROM decision_log WHERE NOT withdrawn"
_DECIDED = f"""
    SELECT head_id, relation, tail_id, "symmetric" {_IN_FORCE} AND verdict != 'unsure'
    UNION ALL SELECT head_id, relation, better_id, "symmetric" {_IN_FORCE}
    UNION ALL SELECT head_id, relation, new_tail_id, "symmetric" {_IN_FORCE} AND verdict = 'accept'
"""
_BETWEEN_SYNSETS = """
    head_id IN (SELECT synset_id FROM edited_synsets) AND tail_id IN (SELECT synset_id FROM edited_synsets)
"""
# Every link that was ever decided, in each direction that means the same.
DECIDED = f"""
FROM (
    SELECT head_id, relation, tail_id FROM ({_DECIDED})
    UNION SELECT tail_id, relation, head_id FROM ({_DECIDED}) WHERE "symmetric"
) WHERE {_BETWEEN_SYNSETS}
"""
ROOTS = "SELECT DISTINCT head_id FROM decisions WHERE verdict = 'root' AND NOT overruled"


def undecided(suggestions: str) -> str:
    return f"""
        FROM ({suggestions}) ANTI JOIN ({DECIDED}) USING (head_id, relation, tail_id)
        WHERE {_BETWEEN_SYNSETS} AND NOT (relation = 'hypernymy' AND head_id IN ({ROOTS}))
    """
