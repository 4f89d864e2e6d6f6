"""Place the words of SemEval-2016 Task 14 with `suggest --file`, and score the first place by Wu & Palmer.

The warehouse must be built on Princeton WordNet 3.0, as far as `suggestions` and `word_suggestions`.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from bengali_kg import Warehouse

NOWHERE = -1  # for a word that gets no place, which scores 0


def measure(words: Path, warehouse: Path) -> None:
    command = [sys.executable, "-m", "bengali_kg", "suggest", "--format=json", f"--warehouse={warehouse}"]
    found = json.loads(subprocess.check_output([*command, f"--file={words}"]))
    firsts = defaultdict(list)
    for row in (row for row in found if row["rank"] == 1):
        firsts[row["word"]].append(row)
    parents = defaultdict(list)
    for head, tail in (
        Warehouse(warehouse).sql("SELECT head_id, tail_id FROM links WHERE relation = 'hypernymy'").values
    ):
        parents[head].append(tail)

    @cache
    def steps_up(synset: int) -> dict[int, int]:
        above = [(own, steps + 1) for parent in parents[synset] for own, steps in steps_up(parent).items()]
        return dict(sorted([*above, (synset, 0)], key=lambda pair: -pair[1]))

    def similarity(one: int, other: int, new_nodes: int) -> float:
        """An attached word is a node of its own, one step further down. If two share a parent, they are one."""
        scores = [0.0]
        for shared in steps_up(one).keys() & steps_up(other).keys():
            depth = 1 + max(steps_up(shared).values())
            scores.append(2 * depth / (2 * depth + steps_up(one)[shared] + steps_up(other)[shared] + new_nodes))
        return 1.0 if one == other and new_nodes != 1 else max(scores)

    scores, actions = [], Counter[str]()
    with words.open(encoding="utf-8", newline="") as file:
        for gold in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            own = firsts[" ".join(gold["word"].split())]
            first: dict[str, Any] = own.pop(0) if own else {"action": "none", "synset_id": NOWHERE}
            new_nodes = (first["action"] == "attach") + (gold["operation"] == "attach")
            scores.append(similarity(first["synset_id"], int(gold["synset_id"]), new_nodes))
            actions[first["action"]] += 1
    print(f"Wu & Palmer {fmean(scores):.3f} on {len(scores)} words. First actions: {dict(actions)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="word, pos, gloss, operation and synset_id, with tabs between")
    parser.add_argument("--warehouse", type=Path, required=True)
    given = parser.parse_args()
    measure(given.words, given.warehouse)
