"""Edits to a wordnet, the log of verdicts on them, and the wordnet that follows from that log."""
