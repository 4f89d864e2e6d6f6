"""What is known of words from outside the wordnet."""

from typing import TYPE_CHECKING

import pyarrow as pa

from bengali_kg.lexicons.frequencies import word_frequencies
from bengali_kg.lexicons.reading import read_lexicons
from bengali_kg.pipeline.declaring import Files, Made, Step, add_step, asset
from bengali_kg.pipeline.lexicons import lexicon_task, take_lexicons
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.warehouse.tables import DICTIONARY, FREQUENCIES, REJECTED_ENTRIES, THESAURUS, WORD_LIST

if TYPE_CHECKING:
    from bengali_kg.enrichment.words.clues import Clues

READ = (DICTIONARY, THESAURUS, WORD_LIST, REJECTED_ENTRIES)
CLUES = Files(
    "clues",
    "Every word of the lexicons and the parallel languages under its keys, and what they say of it.",
    "bengali_kg.enrichment.words.clues:Clues",
)

add_step(Step("lexicons", READ, work=take_lexicons))


@asset(*READ, each=lexicon_task, outlives=("source",))
def lexicons(source: Artifact, files: dict[str, list[str]], checksums: list[str]) -> Made:
    """The `source` decides whether the sample's own files are read, and the `checksums` are there for the key."""
    return Made(read_lexicons(files), {"files": [file for own in files.values() for file in own]})


@asset(FREQUENCIES)
def frequencies(word_list: pa.Table, language: str) -> pa.Table:
    return word_frequencies(language, word_list)


@asset(CLUES)
def clues(
    dictionary: pa.Table, thesaurus: pa.Table, word_list: pa.Table, frequencies: pa.Table, parallel_synsets: pa.Table
) -> Clues:
    from bengali_kg.enrichment.words.clues import Clues

    return Clues.of(dictionary, thesaurus, word_list, frequencies, parallel_synsets)
