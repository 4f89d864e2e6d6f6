"""The one key under which a word is found, however it was typed."""

# The key ignores case, the Unicode form, invisible characters such as joiners, and what separates the parts of a
# compound. IndoWordNet writes khanda ta (ৎ) as ta with a hasanta, which no Unicode form unifies.
MACROS = r"""
CREATE MACRO lookup_key(word) AS
    replace(nfc_normalize(regexp_replace(lower(word), '[\p{Cf}\p{Z}\p{Pd}\s_]', '', 'g')), 'ৎ', 'ত্');
CREATE MACRO lookup_tokens(text) AS
    [lookup_key(token) FOR token IN regexp_extract_all(text, '[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}\p{Cf}]*')]
"""
