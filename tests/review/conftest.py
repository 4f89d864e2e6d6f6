import csv

import pytest


@pytest.fixture
def decide(command, tmp_path):
    """Imports rows of (head_id, tail_id, verdict, better_target, note) on hypernymy."""

    def run(reviewer, *verdicts):
        with (tmp_path / "verdicts.csv").open("w", encoding="utf-8", newline="") as file:
            header = ["relation", "head_id", "tail_id", "verdict", "better_target", "note"]
            csv.writer(file).writerows([header, *(["hypernymy", *row] for row in verdicts)])
        return command("review", "import", file.name, "--reviewer", reviewer)

    return run
