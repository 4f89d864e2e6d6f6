"""For a query (head, relation, ?): a shortlist of tails, and what speaks for each.

Most features are *signals*: sparse (queries, synsets) matrices, each a path from the head to a tail. `near_spelling
link`, for one, goes from the head to the synsets that are spelled like it, and on along the relation.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from bengali_kg.embedding.graph import Ids
from bengali_kg.enrichment.lexicon import Heads, Lexicon, Profile
from bengali_kg.enrichment.network import Network
from bengali_kg.enrichment.pieces import BAGS, NEAR, TIES
from bengali_kg.enrichment.sparse import largest, matrix, row_ids, share_values, shares, values_at, with_values
from bengali_kg.wordnet.release import PARTS_OF_SPEECH

SHORTLIST = 80  # tails for a query; down to half as many in a small wordnet
POPULAR = 15  # of the shortlist, kept for the relation's commonest tails


class Shortlists(NamedTuple):
    tails: Ids  # (queries, tails) rows of the lexicon; -1 where a list is not full
    features: NDArray[np.float16]  # (queries, tails, features)


class Features:
    """The features of one relation in one network."""

    def __init__(self, lexicon: Lexicon, network: Network, relation: str) -> None:
        self.lexicon, self.network, self.link = lexicon, network, network[relation]
        self.out_degree, self.in_degree = self.link.sum(axis=1), self.link.sum(axis=0)
        # How often each piece of text, in a head, goes with each tail.
        linked = np.flatnonzero(self.out_degree)
        spread = shares(self.link[linked])
        bags = self._bags({name: rows[linked] for name, rows in lexicon.rows.items()})
        self.associations = {name: _association(bag.T.tocsr() @ spread) for name, bag in bags.items()}
        pos = matrix(lexicon.pos, np.arange(len(lexicon)), (len(PARTS_OF_SPEECH), len(lexicon)))
        self.length = int(np.clip(len(lexicon) // 16, SHORTLIST // 2, SHORTLIST))
        # By part of speech, and not a signal: a row for each query would hold most of all the signals' values.
        popularity = shares(pos @ self.link)
        self.popularity, self.popular = popularity.toarray(), largest(popularity, POPULAR).sign()
        self.fits = np.stack([popularity @ (lexicon.pos == kind) for kind in range(len(PARTS_OF_SPEECH))], axis=1)

    def shortlists(self, heads: Heads, forced: csr_array | None = None) -> Shortlists:
        """The likeliest tails and any that are `forced`, leaving out each head itself and its known tails."""
        signals = dict(self.signals(heads))
        tails = self._choose(heads, signals, forced)
        values = [
            *(values_at(signal, tails) for signal in signals.values()),
            self.popularity[heads.pos[:, None], tails],
        ]
        columns = [*map(np.sqrt, values), *self._facts(heads, tails)]
        features = (
            np.stack(np.broadcast_arrays(*columns), dtype=np.float32).transpose(1, 2, 0).astype(np.float16, order="C")
        )
        features[tails < 0] = 0
        return Shortlists(tails, features)

    def signals(self, heads: Heads) -> Iterator[tuple[str, csr_array]]:
        lexicon, network, link, own = self.lexicon, self.network, self.link, heads.itself
        own_tails = shares(own @ link)
        votes = {}
        for name in TIES:
            tie = heads.profile[name]
            votes[name] = shares(with_values(tie, tie.data**2) @ link, prior=0.2)
            yield name, tie
            yield f"{name} link", votes[name]
            yield f"back {name}", own @ lexicon.ties_back[name]
            yield f"link back {name}", own_tails @ lexicon.ties_back[name]
        for name in NEAR:
            tie = heads.profile[name]
            yield f"{name} sharp link", with_values(tie, tie.data**6) @ link
        for name, bag in self._bags(heads.profile).items():
            yield f"{name} association", bag @ self.associations[name]

        # The wordnet's own choice is often one level off, or another sense of the same word.
        guess = largest(sum(votes[name] for name in [*NEAR, "same_word", "last_part", "suffix"]), 12)
        named = sum(heads.profile[name] for name in ("last_part", "suffix", "gloss_opening", "gloss_close"))
        yield "guess parent", guess @ network.parents
        yield "guess ancestor", guess @ network.ancestors
        yield "guess same_word", guess @ lexicon.rows["same_word"]
        yield "named ancestor", named @ network.ancestors
        yield "near ancestor", shares(heads.profile["near_spelling"], prior=0.2) @ network.ancestors
        yield "same_word link same_word", votes["same_word"] @ lexicon.rows["same_word"]
        yield "same_word neighbour", heads.profile["same_word"] @ network.step

        one = own @ network.step
        two = largest(one @ network.step, 60)
        yield "neighbour", one
        yield "two steps", two
        yield "neighbour link", one @ link
        yield "two steps link", two @ link
        yield "ancestor", own @ network.ancestors
        yield "link ancestor", own_tails @ network.ancestors
        yield "neighbour near link", largest(one @ lexicon.rows["near_spelling"], 40) @ link

    def _bags(self, profile: Profile) -> Profile:
        """The bags of text, and the classes that the parts of a head's words belong to."""
        parts = {
            "ending class": profile["last_part"] + profile["suffix"],
            "stem class": profile["first_part"] + profile["stem"],
            "sense class": profile["same_word"],
        }
        classes = {name: shares(part, prior=0.2) @ self.network.parents for name, part in parts.items()}
        return {name: profile[name] for name in BAGS} | {
            name: near + near @ self.network.parents * 0.5 for name, near in classes.items()
        }

    def _choose(self, heads: Heads, signals: dict[str, csr_array], forced: csr_array | None) -> Ids:
        out = heads.itself + heads.itself @ self.link
        # A tail that no head has yet is unlikely in a relation with few tails, and likely in one with many.
        repeats = 1 - np.count_nonzero(self.in_degree == 1) / max(1, self.link.nnz)
        prior = np.where(self.in_degree > 0, repeats + 0.02, np.sqrt(1 - repeats) + 0.02)
        parts = [(row_ids(signal), signal.indices, share_values(signal, prior=0.05)) for signal in signals.values()]
        rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
        total = matrix(rows, columns, out.shape, values)
        fit = 0.02 + self.fits[heads.pos[row_ids(total)], self.lexicon.pos[total.indices]]
        total = with_values(total, total.data * prior[total.indices] * fit)
        total = total + self.popular[heads.pos] * 100
        if forced is not None:
            total = total + forced * 1000
        best = largest(total - total.multiply(out.sign()), self.length)
        tails, rows = np.full((out.shape[0], self.length), -1), row_ids(best)
        tails[rows, np.arange(best.nnz) - best.indptr[rows]] = best.indices
        return tails

    def _facts(self, heads: Heads, tails: Ids) -> list[np.ndarray]:
        """What is true of the head or of the tail alone, each broadcastable to `tails`."""
        network, pos = self.network, self.lexicon.pos
        counts = [
            self.out_degree,
            self.in_degree,
            *(
                np.diff(rows.indptr)
                for rows in (network.parents, network.children, network.ancestors, network.adjacent)
            ),
            np.diff(self.lexicon.rows["same_word"].indptr),
            np.diff(self.lexicon.rows["words"].indptr),
        ]
        return [
            *(np.log1p(count)[tails] for count in counts),
            *(np.log1p(heads.itself @ count)[:, None] for count in counts[:-2]),
            heads.pos[:, None] == pos[tails],
            *(pos[tails] == kind for kind in range(len(PARTS_OF_SPEECH))),
            *((heads.pos == kind)[:, None] for kind in range(len(PARTS_OF_SPEECH))),
        ]


def _association(counts: csr_array) -> csr_array:
    """(pieces, tails): each piece's likeliest tails, trusted more the more heads have the piece."""
    return largest(shares(counts, prior=0.3), 30)
