"""Time one more verdict in a running process, on a log that has many. It works on a copy of the warehouse."""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.pipeline import seconds, show, unreviewed_copy
from bengali_kg import Warehouse
from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.editing.verdicts import Answer, Seen, Verdict
from bengali_kg.review.news import Signature
from bengali_kg.review.recording import Review
from bengali_kg.review.verdicts import Said

TIMED = 200  # verdicts of each sort


def measure(warehouse: Path, size: int) -> None:
    review, draw = Review(Warehouse(warehouse).store()), random.Random(0)
    release = review.settlement.release
    nouns = sorted(synset.synset_id for synset in release.synsets.values() if synset.pos == "noun")
    stated = [(head, tail) for (head, name), tails in release.links.items() if name == "hypernymy" for tail in tails]
    stated = [link for link in stated if all(end in release.synsets for end in link)]
    draw.shuffle(stated)

    def said(edit: Edit, answer: Answer) -> Said:
        synsets = (release.synsets[synset_id] for synset_id in edit.synset_ids())
        return Said("", Verdict(edit, answer, tuple(Seen(own.synset_id, own.pos, tuple(own.words)) for own in synsets)))

    def new_edit() -> Edit:
        head, tail = draw.sample(nouns, 2)
        word = Edit(Kind.ADD_WORD, head, word=f"word{tail}")
        return draw.choice([word, Edit(Kind.ADD_LINK, head, "also_see", tail)])

    old = list({edit.topic(): edit for edit in (new_edit() for _ in range(2 * size))}.values())[:size]
    for reviewer in range(10):
        answers: list[Answer] = ["accept", "reject"]
        review.record([said(edit, draw.choice(answers)) for edit in old[reviewer::10]], Signature(str(reviewer)))
    print(
        f"{len(review.settlement.ledger.verdicts):,} verdicts in the log. Milliseconds for one more: median, 95%, most"
    )

    removals = [Edit(Kind.REMOVE_LINK, head, "hypernymy", tail) for head, tail in stated[:TIMED]]
    sorts: dict[str, Callable[[int], tuple[Said, Signature]]] = {
        "on something new": lambda _: (said(new_edit(), "accept"), Signature("0")),
        "revising one's own": lambda n: (said(old[10 * n], "unsure"), Signature("0")),
        "a second opinion": lambda n: (said(old[10 * n + 1], "reject"), Signature("0")),
        "an adjudicator's": lambda n: (said(old[10 * n + 1], "accept"), Signature("chief", adjudicates=True)),
        "removing a stated link": lambda n: (said(removals[n], "accept"), Signature("0")),
        "disputing that": lambda n: (said(removals[n], "reject"), Signature("1")),
    }
    for name, verdict in sorts.items():
        taken = []
        for row, signature in map(verdict, range(TIMED)):
            start = time.perf_counter()
            review.record([row], signature)
            taken.append(1000 * (time.perf_counter() - start))
        print(f"  {name:30}", *(f"{figure:8.1f}" for figure in np.percentile(taken, [50, 95, 100])))
    show("sql, first after a change", seconds(warehouse, "sql", "SELECT count(*) FROM edits"))
    show("sql, from then on", seconds(warehouse, "sql", "SELECT count(*) FROM edits"))
    show("review status", seconds(warehouse, "review", "status"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--verdicts", type=int, default=100_000)
    arguments = parser.parse_args()
    with unreviewed_copy(arguments.warehouse) as copy:
        measure(copy, arguments.verdicts)
