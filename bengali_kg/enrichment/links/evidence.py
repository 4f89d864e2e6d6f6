"""Why a link is proposed, in a lexicographer's terms."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from bengali_kg.enrichment.links.features import Features
from bengali_kg.enrichment.links.profiles import Heads, Profiles

REASONS, EXAMPLES = 3, 3
# What a tie says where it points at the tail itself, and how strong it must be to be worth saying.
DIRECT = {
    "last_part": ("A word of it has {} as its last part", 0),
    "suffix": ("A word of it ends in {}", 0.1),
    "same_word": ("Both have the word {}", 0),
    "first_part": ("A word of it contains {}", 0),
    "stem": ("A word of it begins with {}", 0.15),
    "gloss_opening": ("Its gloss mentions {}", 0),
    "near_spelling": ("It is spelled like {}", 0.3),
}
# What a tie says where it points at synsets that have the link.
SHARED = {
    "same_word": "Another sense of the word has this link",
    "last_part": "Its last part has this link",
    "near_gloss": "Synsets with a similar gloss have this link",
    "near_spelling": "Synsets with a similar spelling have this link",
    "near_ending": "Synsets with a similar ending have this link",
    "neighbour": "Synsets that it is linked to have this link",
}


class Names:
    """Names for the rows of the profiles. Of a synset's words, the one that explains a likeness is the one to show."""

    def __init__(self, profiles: Profiles, synsets: pa.Table) -> None:
        self.ids, self.synsets = profiles.ids, synsets.combine_chunks()
        self.place = np.searchsorted(synsets["synset_id"].to_numpy(), profiles.ids)

    def words(self, row: int) -> list[str]:
        return self.synsets["words"][self.place[row]].as_py()

    def text(self, row: int) -> str:
        return " ".join([*self.words(row), self.synsets["gloss"][self.place[row]].as_py() or ""])

    def nearest(self, row: int, text: str) -> str:
        """The word that has the most in common with `text`."""
        return max(self.words(row), key=lambda word: (word in text, sum(a + b in text for a, b in pairwise(word))))

    def listed(self, rows: list[int], text: str) -> str:
        return ", ".join(f"{self.nearest(row, text)} ({self.ids[row]})" for row in rows)


class Evidence:
    def __init__(self, features: Features, heads: Heads, names: Names) -> None:
        self.ties = heads.profile | {"neighbour": heads.itself @ features.network.step}
        self.back, self.names = features.link.T.tocsr(), names

    def __call__(self, query: int, text: str, tail: int) -> str:
        """The reasons for linking the head of `query`, whose words and gloss are `text`, to `tail`."""
        direct = [says for name, (says, least) in DIRECT.items() if _row(self.ties[name], query).get(tail, 0) > least]
        reasons = [says.format(self.names.nearest(tail, text)) for says in direct[:1]]
        holders = self.back.indices[self.back.indptr[tail] : self.back.indptr[tail + 1]].tolist()
        unnamed = set(holders)
        for name, says in SHARED.items():
            tied = _row(self.ties[name], query)
            examples = sorted(unnamed & tied.keys(), key=lambda synset: (-tied[synset], synset))[:EXAMPLES]
            if examples and len(reasons) < REASONS:
                reasons.append(f"{says}: {self.names.listed(examples, text)}")
                unnamed -= set(examples)
        if holders and not reasons:
            named = self.names.listed(holders[:EXAMPLES], text)
            reasons.append(f"Nothing close points here. Synsets with this link ({len(holders):,}) include {named}")
        return ". ".join(reasons or ["Only loose likenesses in the text and the graph point here"]) + "."


def _row(rows: csr_array, row: int) -> dict[int, float]:
    span = slice(rows.indptr[row], rows.indptr[row + 1])
    return dict(zip(rows.indices[span].tolist(), rows.data[span].tolist(), strict=True))
