"""Cycles in the relations that must have none."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bengali_kg.wordnet.relations import relation


def cycles(links: pa.Table) -> Iterator[tuple[str, list[int]]]:
    """Each largest set of two or more synsets that all lead to each other by one transitive relation."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    for name in sorted(links["relation"].unique().to_pylist()):
        if relation(name).transitive and relation(name).forward:
            own = links.filter(pc.field("relation") == name)
            ids, ends = np.unique([own["head_id"].to_numpy(), own["tail_id"].to_numpy()], return_inverse=True)
            graph = coo_array((np.ones(len(own)), tuple(ends.reshape(2, -1))), shape=(len(ids), len(ids)))
            _, groups = connected_components(graph, connection="strong")
            for group in np.flatnonzero(np.bincount(groups) > 1):
                yield name, ids[groups == group].tolist()
