"""From a release in pyiwn's layout to synsets, edges and word triples."""
