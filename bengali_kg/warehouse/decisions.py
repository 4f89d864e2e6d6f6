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
# An order for words. A tenfold frequency makes up for a twentieth of confidence, and a new word for as much again.
COMMON_AND_CONFIDENT = """
    confidence + (least(log10(frequency + 0.01), 1.5) + (kind = 'new_word')::INT) / 20 DESC, word, synset_id
"""
ROOTS = "SELECT DISTINCT head_id FROM decisions WHERE verdict = 'root' AND NOT overruled"
UNDER_A_FOREIGN_PARENT = """
    SELECT head_id FROM foreign_edges WHERE relation = 'hypernymy'
    UNION SELECT tail_id FROM foreign_edges WHERE relation = 'hyponymy'
"""


def undecided_moves(moves: str) -> str:
    """Those whose link still stands, and on which nobody has said yes or no."""
    return f"""
        FROM ({moves}) SEMI JOIN links USING (head_id, relation, tail_id) ANTI JOIN (
            SELECT head_id, tail_id {_IN_FORCE} AND kind = 'move_link' AND verdict != 'unsure'
        ) USING (head_id, tail_id)
    """


def undecided(suggestions: str) -> str:
    return f"""
        FROM ({suggestions}) ANTI JOIN ({DECIDED}) USING (head_id, relation, tail_id)
        WHERE {_BETWEEN_SYNSETS} AND NOT (relation = 'hypernymy' AND head_id IN ({ROOTS}))
    """


def _on_words(verdicts: str) -> str:
    return f"""
        SELECT synset_id, unnest(CASE kind WHEN 'translate_synset' THEN words ELSE [word, new_word] END) AS word,
            kind, verdict
        {verdicts} AND verdict != 'unsure' AND kind IN ('add_word', 'remove_word', 'respell_word', 'translate_synset')
    """


WORD_VERDICTS = f"""
SELECT word, synset_id, verdict = 'accept' AS accepted,
    accepted AND (word, synset_id) IN (SELECT (word, synset_id) FROM base_senses) AS adopted
FROM ({_on_words("FROM decisions WHERE NOT overruled")})
WHERE word IS NOT NULL AND kind IN ('add_word', 'translate_synset')
"""


def undecided_words(word_suggestions: str) -> str:
    decided = f"SELECT synset_id, word FROM ({_on_words(_IN_FORCE)}) UNION SELECT synset_id, word FROM edited_senses"
    return f"""
        FROM ({word_suggestions}) proposed ANTI JOIN ({decided}) decided
        ON proposed.synset_id = decided.synset_id AND lookup_key(proposed.word) = lookup_key(decided.word)
    """
