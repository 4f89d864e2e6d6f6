"""The wordnet, the triples and the embeddings, in the formats of other programs."""
