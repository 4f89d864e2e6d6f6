"""The paths that lead from a head to its likely tails.

A *signal* is a sparse (queries, synsets) matrix of one kind of path. Its name gives the steps: `near_spelling link`
goes from the head to the synsets that are spelled like it, and on along the relation.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.pieces import BAGS, NEAR, TIES
from bengali_kg.enrichment.links.profiles import Heads, Profile, Profiles
from bengali_kg.enrichment.sparse import largest, shares, with_values

type Named = Iterator[tuple[str, csr_array]]

# Added to a row's sum before it is divided into shares, so that a row with little in it stays small.
WEAK_TIES, RARE_PIECES = 0.2, 0.3
# How many of a row's largest values go on to the next step.
TAILS_OF_A_PIECE, GUESSES, TWO_STEPS_AWAY, SPELLED_LIKE_NEIGHBOURS = 30, 12, 60, 40
GRANDPARENT = 0.5  # its weight as a class, against a parent's


class Signals:
    """Those of one relation in one network."""

    def __init__(self, profiles: Profiles, network: Network, relation: str) -> None:
        self.profiles, self.network, self.link = profiles, network, network[relation]
        self.associations = self._associations()

    def of(self, heads: Heads) -> dict[str, csr_array]:
        known_tails = shares(heads.itself @ self.link)
        votes = {name: self._votes(heads.profile[name]) for name in TIES}
        return dict(
            [
                *self._by_ties(heads, known_tails, votes),
                *self._by_pieces(heads),
                *self._one_level_off(heads, votes),
                *self._by_neighbours(heads, known_tails),
            ]
        )

    def _votes(self, tie: csr_array) -> csr_array:
        """The tails of the synsets that a tie points at, the closer ones counting for more."""
        return shares(with_values(tie, tie.data**2) @ self.link, prior=WEAK_TIES)

    def _by_ties(self, heads: Heads, known_tails: csr_array, votes: dict[str, csr_array]) -> Named:
        for name in TIES:
            backwards = self.profiles.ties_back[name]
            yield name, heads.profile[name]
            yield f"{name} link", votes[name]
            yield f"back {name}", heads.itself @ backwards
            yield f"link back {name}", known_tails @ backwards
        for name in NEAR:
            tie = heads.profile[name]
            yield f"{name} sharp link", with_values(tie, tie.data**6) @ self.link  # little but the very nearest

    def _by_pieces(self, heads: Heads) -> Named:
        for name, bag in self._bags(heads.profile).items():
            yield f"{name} association", bag @ self.associations[name]

    def _one_level_off(self, heads: Heads, votes: dict[str, csr_array]) -> Named:
        """The wordnet's own choice is often above our guess, or another sense of the same word."""
        network, profile, other_senses = self.network, heads.profile, self.profiles.rows["same_word"]
        guess = largest(sum(votes[name] for name in [*NEAR, "same_word", "last_part", "suffix"]), GUESSES)
        named = sum(profile[name] for name in ("last_part", "suffix", "gloss_opening", "gloss_close"))
        yield "guess parent", guess @ network.parents
        yield "guess ancestor", guess @ network.ancestors
        yield "guess same_word", guess @ other_senses
        yield "named ancestor", named @ network.ancestors
        yield "near ancestor", shares(profile["near_spelling"], prior=WEAK_TIES) @ network.ancestors
        yield "same_word link same_word", votes["same_word"] @ other_senses
        yield "same_word neighbour", profile["same_word"] @ network.step

    def _by_neighbours(self, heads: Heads, known_tails: csr_array) -> Named:
        network, link = self.network, self.link
        neighbours = heads.itself @ network.step
        two_steps = largest(neighbours @ network.step, TWO_STEPS_AWAY)
        yield "neighbour", neighbours
        yield "two steps", two_steps
        yield "neighbour link", neighbours @ link
        yield "two steps link", two_steps @ link
        yield "ancestor", heads.itself @ network.ancestors
        yield "link ancestor", known_tails @ network.ancestors
        spelled_alike = largest(neighbours @ self.profiles.rows["near_spelling"], SPELLED_LIKE_NEIGHBOURS)
        yield "neighbour near link", spelled_alike @ link

    def _associations(self) -> Profile:
        """For each bag, (pieces, tails): the likeliest tails of the heads that have a piece."""
        linked = np.flatnonzero(self.link.sum(axis=1))
        tails = shares(self.link[linked])
        bags = self._bags({name: rows[linked] for name, rows in self.profiles.rows.items()})
        return {
            name: largest(shares(bag.T.tocsr() @ tails, prior=RARE_PIECES), TAILS_OF_A_PIECE)
            for name, bag in bags.items()
        }

    def _bags(self, profile: Profile) -> Profile:
        """The bags of text, and the classes that the parts of a head's words belong to."""
        bags = {name: profile[name] for name in BAGS}
        for name, parts in {
            "ending class": profile["last_part"] + profile["suffix"],
            "stem class": profile["first_part"] + profile["stem"],
            "sense class": profile["same_word"],
        }.items():
            parents = shares(parts, prior=WEAK_TIES) @ self.network.parents
            bags[name] = parents + parents @ self.network.parents * GRANDPARENT
        return bags
