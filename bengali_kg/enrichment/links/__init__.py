"""The link ranker: which synsets a synset should be linked to."""
