"""Why a link is proposed, in a lexicographer's terms. A reason is named only if the score would fall without it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from bengali_kg.base.relational import query
from bengali_kg.enrichment.links.pieces import NODES, Name
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.ranker import Proposer, Ranked
from bengali_kg.enrichment.links.scorer import RIVALS
from bengali_kg.enrichment.links.texts import DICTIONARY, OWN, PARALLEL

REASONS, EXAMPLES = 3, 3
LEAST_FALL = 0.25  # of the score, which is in natural logarithms of odds


class Reason(NamedTuple):
    says: str
    ties: list[Name]  # that lead to what it names
    is_direct: bool  # whether that is the tail itself, and not synsets that have the link
    features: tuple[str, ...]  # which stand or fall with it


def _direct(says: str, view: str, *kinds: str) -> Reason:
    ties = [Name(view, kind) for kind in kinds]
    return Reason(says, ties, True, tuple(" ".join(tie) for tie in ties))


def _shared(says: str, view: str, kinds: list[str], bags: list[str]) -> Reason:
    links = [f"{view} {kind} {step}" for kind in kinds for step in ("link", "sharp link")]
    features = (*links, *(f"{view} {bag} association" for bag in bags))
    return Reason(f"{says}: {{}}", [Name(view, kind) for kind in kinds], False, features)


_SPELLED = ["near_spelling", "near_ending"], ["spelling", "endings", "tokens"]
_PARTS = ["last_part", "suffix", "first_part", "stem"]
_GLOSS = ["gloss_opening", "gloss_head", "gloss_first", "gloss_close"]
KNOWN = [
    _direct("A word of it has {} as its last part", OWN, "last_part", "suffix"),
    _direct("A word of it contains {}", OWN, "first_part", "stem"),
    _direct("Both have the word {}", OWN, "same_word"),
    _direct("It is spelled like {}", OWN, "near_spelling", "near_ending"),
    _direct("Its gloss mentions {}", OWN, *_GLOSS),
    _direct("Its gloss is like that of {}", OWN, "near_gloss"),
    _direct("In a parallel language, a word of it contains {}", PARALLEL, *_PARTS),
    _direct("In a parallel language, both have the word {}", PARALLEL, "same_word"),
    _direct("In a parallel language, it is spelled like {}", PARALLEL, "near_spelling", "near_ending"),
    _direct("In a parallel language, its gloss mentions {}", PARALLEL, *_GLOSS),
    _direct("The dictionary defines it with {}", DICTIONARY, "same_word", "last_part", "first_part"),
    Reason("The encoder finds it near {}", [Name("encoder", "near_gloss")], True, ("encoder near_gloss",)),
    _shared("Another sense of the word has this link", OWN, ["same_word"], []),
    _shared("A part of the word has this link", OWN, _PARTS, []),
    _shared("Synsets with a similar spelling have this link", OWN, *_SPELLED),
    _shared("Synsets with a similar gloss have this link", OWN, ["near_gloss", *_GLOSS], ["gloss"]),
    _shared(
        "Synsets with like words in a parallel language have this link",
        PARALLEL,
        ["same_word", *_SPELLED[0], *_PARTS],
        _SPELLED[1],
    ),
    _shared("Synsets with a like gloss in a parallel language have this link", PARALLEL, ["near_gloss"], ["gloss"]),
    _shared(
        "Synsets that the dictionary defines alike have this link", DICTIONARY, ["near_gloss", "same_word"], ["tokens"]
    ),
    _shared("Synsets that the encoder finds near it have this link", "encoder", ["near_gloss"], []),
    Reason(
        "Synsets that it is linked to have this link: {}",
        [Name("graph", "")],
        False,
        ("neighbour link", "two steps link"),
    ),
    Reason(
        "Synsets under its node of the ontology have this link: {}",
        [NODES],
        False,
        ("ontology nodes association", "ontology alike link"),
    ),
]


class Names:
    """Names for the rows of the profiles. Of a synset's words, the one that explains a likeness is the one to show."""

    def __init__(self, profiles: Profiles, synsets: pa.Table, parallel_synsets: pa.Table) -> None:
        self.ids = profiles.ids
        self.rows = query(
            """
            SELECT words AS own, coalesce(theirs, words) AS parallel, coalesce(gloss, '') AS gloss
            FROM places JOIN synsets USING (synset_id) LEFT JOIN (
                SELECT synset_id, flatten(list(words ORDER BY language)) AS theirs FROM parallel GROUP BY synset_id
            ) USING (synset_id) ORDER BY place
            """,
            places=pa.table({"synset_id": profiles.ids, "place": np.arange(len(profiles))}),
            synsets=synsets,
            parallel=parallel_synsets,
        ).combine_chunks()

    def words(self, row: int, view: str = OWN) -> list[str]:
        return self.rows[PARALLEL if view == PARALLEL else OWN][row].as_py()

    def text(self, row: int) -> str:
        return " ".join([*self.words(row), *self.words(row, PARALLEL), self.rows["gloss"][row].as_py()])

    def nearest(self, row: int, text: str, view: str = OWN) -> str:
        """The word that has the most in common with `text`."""
        return max(
            self.words(row, view), key=lambda word: (word in text, sum(a + b in text for a, b in pairwise(word)))
        )

    def listed(self, rows: list[int], text: str) -> str:
        return ", ".join(f"{self.nearest(row, text)} ({self.ids[row]})" for row in rows)


class Evidence:
    def __init__(self, proposer: Proposer, heads: Heads, ranked: Ranked, names: Names) -> None:
        self.proposer, self.ranked, self.names, features = proposer, ranked, names, proposer.features
        self.ties, self.holders = (
            heads.profile | {Name("graph", ""): heads.in_graph @ features.network.step},
            features.back,
        )
        self.kept = np.array([[name not in reason.features for name in ranked.lists.names] for reason in KNOWN])

    def __call__(self, query: int, text: str, tail: int) -> str:
        """The reasons for linking the head of `query`, whose words and gloss are `text`, to `tail`."""
        holders = self.holders.indices[self.holders.indptr[tail] : self.holders.indptr[tail + 1]]
        said, named = [], set[int]()
        for reason in self._by_weight(query, tail):
            if reason.is_direct:
                said.append(reason.says.format(self.names.nearest(tail, text, reason.ties[0].view)))
            elif examples := [row for row in self._tied(reason, query, holders) if row not in named][:EXAMPLES]:
                said.append(reason.says.format(self.names.listed(examples, text)))
                named.update(examples)
            if len(said) == REASONS:
                break
        if len(holders) and not said:
            listed = self.names.listed(holders[:EXAMPLES].tolist(), text)
            said.append(f"Nothing close points here. Synsets with this link ({len(holders):,}) include {listed}")
        return ". ".join(said or ["Only loose likenesses in the text and the graph point here"]) + "."

    def _by_weight(self, query: int, tail: int) -> list[Reason]:
        """Those without which the tail's score falls, the weightiest first."""
        features = self.ranked.lists.features[query]
        own = features[self.ranked.tails[query] == tail]
        scores = self.proposer.scores(np.vstack([features[:RIVALS], own * self.kept, own])[None])[0, :-1]
        falls = scores[-1] - scores[-1 - len(KNOWN) : -1]
        return [KNOWN[place] for place in np.argsort(-falls, kind="stable") if falls[place] > LEAST_FALL]

    def _tied(self, reason: Reason, query: int, holders: np.ndarray) -> list[int]:
        """Those of `holders` that the reason's ties lead to, the closest first."""
        if reason.ties == [NODES]:
            return self.proposer.features.nodes.among(_row(self.ties[NODES], query)[0], holders)[
                : REASONS * EXAMPLES
            ].tolist()
        rows, strengths = map(
            np.concatenate, zip(*(_row(self.ties[tie], query) for tie in reason.ties if tie in self.ties), strict=True)
        )
        by_strength = rows[np.argsort(-strengths, kind="stable")]
        return list(dict.fromkeys(by_strength[np.isin(by_strength, holders)].tolist()))


def _row(rows: csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    span = slice(rows.indptr[row], rows.indptr[row + 1])
    return rows.indices[span], rows.data[span]
