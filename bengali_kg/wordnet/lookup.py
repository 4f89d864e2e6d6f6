"""The keys of `spelling.py` as SQL macros."""

from collections.abc import Sequence

from bengali_kg.wordnet.spelling import LOOKUP, SEPARATORS, SPELLING, Folding, Rule


def literal(text: str) -> str:
    """For the definition of a macro or a view, which can't take parameters."""
    return "'" + text.replace("'", "''") + "'"


def _applied(rules: Sequence[Rule], sql: str) -> str:
    for pattern, replacement in rules:
        sql = f"regexp_replace({sql}, {literal(pattern)}, {literal(replacement)}, 'g')"
    return sql


def folded(folding: Folding, sql: str) -> str:
    old, new = literal("".join(folding.characters)), literal("".join(folding.characters.values()))
    changed = f"translate({_applied(folding.rules, sql)}, {old}, {new})"
    return f"CASE WHEN regexp_matches({sql}, {literal(folding.needed)}) THEN {changed} ELSE {sql} END"


_JOINED = f"nfc_normalize({_applied([SEPARATORS], 'lower(word)')})"
MACROS = rf"""
CREATE MACRO lookup_key(word) AS {folded(LOOKUP, _JOINED)};
CREATE MACRO lookup_tokens(text) AS
    [lookup_key(token) FOR token IN regexp_extract_all(text, '[\p{{L}}\p{{M}}\p{{N}}][\p{{L}}\p{{M}}\p{{N}}\p{{Cf}}]*')]
"""
TEMPORARY_MACROS = MACROS.replace("CREATE", "CREATE TEMP")  # for a query on Arrow tables
SPELLING_KEY = folded(SPELLING, "key")  # given a lookup key in the column `key`
