"""Finding what the wordnet lacks: the ranker, its suggestions, and the wordnet's own faults."""
