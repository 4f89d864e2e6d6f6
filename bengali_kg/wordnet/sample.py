"""The wordnet that comes with the package."""

from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "sample"
SAMPLE_LEXICONS = {"dictionary": [str(SAMPLE / "dictionary.tsv")]}
SAMPLE_NOTICE = "This comes from the bundled sample, a small model-written wordnet, and not from IndoWordNet."


def is_sample(synset_file: bytes) -> bool:
    """Whether most of the file is the sample's, so that a copy of it, even an edited one, is labelled too."""
    sample, lines = set((SAMPLE / "synsets/all.bengali").read_bytes().splitlines()), set(synset_file.splitlines())
    return 2 * len(lines & sample) > len(lines)
