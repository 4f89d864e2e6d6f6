"""The lexicographers' loop: sheets out, verdicts in, and the wordnet as they have left it."""
