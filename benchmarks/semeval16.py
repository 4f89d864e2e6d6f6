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

from bengali_kg import Warehouse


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

    def similarity(one: int, other: int, further: int) -> float:
        """With `further` steps down to the two. The verbs' many roots have one above them, as in NLTK."""
        ours, theirs = steps_up(one), steps_up(other)
        meetings = [(1 + max(steps_up(own).values()), ours[own] + theirs[own]) for own in ours.keys() & theirs.keys()]
        above_all = (1, max(ours.values()) + max(theirs.values()) + 2)
        return max(2 * depth / (2 * depth + apart + further) for depth, apart in meetings or [above_all])

    of_synsets, of_words, actions = [], [], Counter[str]()
    with words.open(encoding="utf-8", newline="") as file:
        for gold in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            own = firsts[" ".join(gold["word"].split())]
            first = own.pop(0) if own[1:] else own[0]  # a word may be there twice
            ends = first["synset_id"], int(gold["synset_id"])
            attached = (first["action"] == "attach") + (gold["operation"] == "attach")
            of_synsets.append(similarity(*ends, further=0))
            of_words.append(1.0 if ends[0] == ends[1] and attached != 1 else similarity(*ends, further=attached))
            actions[first["action"]] += 1
    print(f"Wu & Palmer on {len(of_synsets)} words, whose first actions are {dict(actions)}")
    print(f"  between the chosen and the right synset: {fmean(of_synsets):.3f}")
    print(f"  with an attached word one step further down: {fmean(of_words):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="word, pos, gloss, operation and synset_id, with tabs between")
    parser.add_argument("--warehouse", type=Path, required=True)
    given = parser.parse_args()
    measure(given.words, given.warehouse)
