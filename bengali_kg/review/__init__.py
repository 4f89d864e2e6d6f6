"""The lexicographers' loop: sheets out, verdicts in, and the wordnet with what was accepted."""
