"""A wordnet beside its clues: the synsets of every language, and the words that lead to each."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.base.relational import query
from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.sparse import Floats, matrix, row_sizes
from bengali_kg.enrichment.words.clues import Clues
from bengali_kg.enrichment.words.inventory import Inventory
from bengali_kg.wordnet.lines import stored_form
from bengali_kg.wordnet.links import links
from bengali_kg.wordnet.relations import HYPERNYMY
from bengali_kg.wordnet.release import PARTS_OF_SPEECH
from bengali_kg.wordnet.spelling import without_slips

_SYNSETS = """
SELECT synset_id, coalesce(ours.pos, theirs.pos) AS pos
FROM ours FULL JOIN (
    SELECT synset_id, min(pos) AS pos FROM (SELECT unnest(synset_ids) AS synset_id, unnest(pos) AS pos FROM parallel)
    GROUP BY synset_id
) theirs USING (synset_id) ORDER BY synset_id
"""


class Index:
    """A synset is known by its row, and a word by its id in `clues`."""

    def __init__(self, clues: Clues, synsets: pa.Table, senses: pa.Table, edges: pa.Table) -> None:
        """Of `synsets` it reads no word, so `senses` can leave some out."""
        every = query(_SYNSETS, ours=synsets.select(["synset_id", "pos"]), parallel=clues.parallel)
        self.ids = every["synset_id"].to_numpy()
        self.pos = pc.index_in(every["pos"], pa.array(PARTS_OF_SPEECH)).to_numpy()

        self.clues, words = clues.knowing(senses["word"])
        self._stored = pa.table({"id": words, "word": senses["word"]})
        members = matrix(words, self.rows(senses["synset_id"]), (len(self.clues), len(self))).sign()
        self.own, self.parallel = Inventory(self.clues.words, members), self._parallel_inventory(clues.parallel)
        self.members = members.T.tocsr()  # (synsets, words)
        by_pos = matrix(np.arange(len(self)), self.pos, (len(self), len(PARTS_OF_SPEECH)))
        self.senses_by_pos = (members @ by_pos).toarray()
        self.sizes = members.sum(axis=0)
        self.frequency: Floats = self.clues.words["frequency"].to_numpy()
        self.is_headword, self.is_member = self.clues.words["headword"].to_numpy(), row_sizes(members) > 0

        up = links(edges).filter(pc.field("relation") == HYPERNYMY)
        self.parent = np.full(len(self), -1)  # of several, any one
        self.parent[self.rows(up["head_id"])] = self.rows(up["tail_id"])

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, synset_ids: pa.ChunkedArray) -> Ids:
        return np.searchsorted(self.ids, synset_ids.to_numpy())

    def written(self, words: Ids) -> list[str]:
        """As the wordnet stores each, or would."""
        shown = self.clues.words["word"].take(words).to_pylist()
        return [
            self._plainest.get(word) or stored_form(without_slips(text))
            for word, text in zip(words.tolist(), shown, strict=True)
        ]

    @cached_property
    def _plainest(self) -> dict[int, str]:
        found = query("SELECT id, arg_min(word, (length(word), word)) FROM stored GROUP BY id", stored=self._stored)
        return dict(zip(*found.to_pydict().values(), strict=True))

    def _parallel_inventory(self, words: pa.Table) -> Inventory:
        lists = words["synset_ids"].combine_chunks()
        owners, synsets = lists.value_parent_indices().to_numpy(), self.rows(lists.flatten())
        # Two spellings in one synset may have one key. The first of them counts.
        _, first = np.unique(owners * len(self) + synsets, return_index=True)
        places = pc.list_flatten(words["places"]).to_numpy()[first]
        return Inventory(words, matrix(owners[first], synsets[first], (len(words), len(self)), places))
