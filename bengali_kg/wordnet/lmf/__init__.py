"""A wordnet in the Global WordNet Association's WN-LMF, as a source."""
