"""The word ranker: which synsets a word belongs to."""
