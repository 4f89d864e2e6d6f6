"""Finding what the wordnet lacks: the ranker and its suggestions."""
