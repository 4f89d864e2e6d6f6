"""The paths that lead from a head to its likely tails.

A *signal* is a sparse (queries, synsets) matrix of one kind of path. Its name gives the steps: `own near_spelling link`
goes from the head to the synsets that are spelled like it in its own language, and on along the relation.
"""

from collections.abc import Iterator
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array

from bengali_kg.enrichment.links.associations import Associations
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.nodes import Nodes
from bengali_kg.enrichment.links.pieces import BAGS, NODES
from bengali_kg.enrichment.links.profiles import Heads, Profile, Profiles, by_kind
from bengali_kg.enrichment.sparse import largest, nearest, row_ids, shares, with_values

type Named = Iterator[tuple[str, csr_array]]
type Kinds = dict[str, csr_array]

# Added to a row's sum before it is divided into shares, so that a row with little in it stays small.
WEAK_TIES = 0.2
# How many of a row's largest values go on to the next step.
TAILS_OF_A_PIECE, TAILS_OF_A_NODE, GUESSES, TWO_STEPS_AWAY, SPELLED_LIKE_NEIGHBOURS, TAILS = 30, 200, 12, 60, 40, 150
ALIKE = ("near_spelling", "near_ending", "near_gloss", "same_word", "last_part", "suffix")


class Signals:
    """Those of one relation in one network."""

    def __init__(self, profiles: Profiles, network: Network, relation: str, nodes: Nodes) -> None:
        self.profiles, self.network, self.link, self.nodes = profiles, network, network[relation], nodes
        self.associations = self._associations()

    def of(self, heads: Heads) -> dict[str, csr_array]:
        kinds, known_tails = by_kind(heads.profile, len(self.profiles)), shares(heads.in_graph @ self.link)
        return dict(
            [
                *self._by_ties(heads, known_tails),
                *self._by_pieces(heads.profile, kinds),
                *self._one_level_off(heads, kinds),
                *self._by_neighbours(heads, known_tails),
            ]
        )

    def _votes(self, tie: csr_array) -> csr_array:
        """The tails of the synsets that a tie points at, the closer ones counting for more."""
        return shares(with_values(tie, tie.data**2) @ self.link, prior=WEAK_TIES)

    def _by_ties(self, heads: Heads, known_tails: csr_array) -> Named:
        for name in self.profiles.ties:
            tie, title = heads.profile[name], " ".join(name)
            yield title, tie
            yield f"{title} link", self._votes(tie)
            if name.kind.startswith("near"):
                yield f"{title} sharp link", with_values(tie, tie.data**6) @ self.link  # little but the very nearest
        for kind in dict.fromkeys(name.kind for name in self.profiles.ties):
            yield f"back {kind}", heads.in_graph @ self.profiles.ties_back[kind]
            yield f"link back {kind}", nearest(known_tails, self.profiles.ties_back[kind], TAILS, 0)

    def _by_pieces(self, profile: Profile, kinds: Kinds) -> Named:
        for name, bag in self._bags(profile, kinds).items():
            count = TAILS_OF_A_NODE if name == " ".join(NODES) else TAILS
            yield f"{name} association", self.associations[name].of(bag, count)

    def _one_level_off(self, heads: Heads, kinds: Kinds) -> Named:
        """The wordnet's own choice is often above or below our guess, or another sense of the same word."""
        network, other_senses = self.network, self.profiles.by_kind["same_word"]
        alike = reduce(add, (kinds[kind].power(2) for kind in ALIKE)).sqrt()
        guess = largest(self._votes(alike), GUESSES)
        named = sum(kinds[kind] for kind in ("last_part", "suffix", "gloss_opening", "gloss_close"))
        agreed = reduce(add, (shares(kinds[kind], prior=1) for kind in ALIKE))
        yield "guess", guess
        yield "agreed link", self._votes(with_values(agreed, 4 * agreed.data))
        yield "guess parent", guess @ network.parents
        yield "guess ancestor", guess @ network.ancestors
        yield "guess child", nearest(guess, network.fertile_children, TAILS, 0)
        yield "guess same_word", guess @ other_senses
        yield "named ancestor", named @ network.ancestors
        yield "named child", nearest(largest(named, GUESSES), network.fertile_children, TAILS, 0)
        yield "near ancestor", shares(kinds["near_spelling"], prior=WEAK_TIES) @ network.ancestors
        yield "same_word link same_word", self._votes(kinds["same_word"]) @ other_senses
        yield "same_word neighbour", nearest(kinds["same_word"], network.step, TAILS, 0)
        if NODES in heads.profile:
            shared = self.nodes.shared(heads, row_ids(alike), alike.indices)
            yield "ontology alike link", self._votes(with_values(alike, alike.data * shared))

    def _by_neighbours(self, heads: Heads, known_tails: csr_array) -> Named:
        network, link = self.network, self.link
        neighbours = heads.in_graph @ network.step
        two_steps = nearest(neighbours, network.step, TWO_STEPS_AWAY, 0)
        yield "neighbour", neighbours
        yield "two steps", two_steps
        yield "neighbour link", neighbours @ link
        yield "two steps link", two_steps @ link
        yield "ancestor", heads.in_graph @ network.ancestors
        yield "link ancestor", known_tails @ network.ancestors
        spelled_alike = nearest(neighbours, self.profiles.by_kind["near_spelling"], SPELLED_LIKE_NEIGHBOURS, 0)
        yield "neighbour near link", spelled_alike @ link

    def _associations(self) -> dict[str, Associations]:
        profiles, linked, found = self.profiles, np.flatnonzero(self.link.sum(axis=1)), {}
        tails = shares(self.link[linked])
        rows = {name: profiles.rows[name][linked] for name in BAGS if name in profiles.rows}
        for name, bag in self._bags(rows, {kind: ties[linked] for kind, ties in profiles.by_kind.items()}).items():
            count = TAILS_OF_A_NODE if name == " ".join(NODES) else TAILS_OF_A_PIECE
            found[name] = Associations(bag, tails, count)
        return found

    def _bags(self, profile: Profile, kinds: Kinds) -> Kinds:
        """The bags of text, and the classes that the parts of a head's words belong to."""
        bags = {" ".join(name): profile[name] for name in BAGS if name in profile and name.kind != "words"}
        for name, parts in {
            "ending class": kinds["last_part"] + kinds["suffix"],
            "stem class": kinds["first_part"] + kinds["stem"],
            "sense class": kinds["same_word"],
        }.items():
            bags[name] = nearest(shares(parts, prior=WEAK_TIES), self.network.classes, GUESSES * 2, 0)
        return bags
