"""Time `bengali-kg run` on a new warehouse, step by step, and then every other command on its results."""

import argparse
import csv
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bengali_kg import Warehouse
from bengali_kg.pipeline.instance import open_instance


def seconds(warehouse: Path, *arguments: str, quiet: bool = True) -> float:
    start, command = (
        time.perf_counter(),
        [sys.executable, "-m", "bengali_kg", *arguments, "--warehouse", str(warehouse)],
    )
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL if quiet else None)
    return time.perf_counter() - start


def time_run(warehouse: Path, options: list[str]) -> None:
    show("whole run", seconds(warehouse, "run", *options, quiet=False))
    print(f"{'peak memory':32}{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:8.1f} GB")
    with open_instance(warehouse) as instance:
        for step in instance.get_run_step_stats(instance.get_runs()[0].run_id):
            show(f"  {step.step_key}", (step.end_time or 0) - (step.start_time or 0))
    show("run with nothing to do", seconds(warehouse, "run", *options))


def time_commands(warehouse: Path, scratch: Path) -> None:
    [word] = Warehouse(warehouse).sql("SELECT mode(head) AS word FROM triples").word
    [recipe] = Warehouse(warehouse).sql("SELECT min(recipe) AS name FROM runs WHERE model = 'hole'").name
    literal, sheet = "'" + word.replace("'", "''") + "'", scratch / "sheet.csv"
    missing = Warehouse(warehouse).sql("SELECT DISTINCT word FROM word_suggestions ORDER BY hash(word) LIMIT 1000").word
    (words := scratch / "words.txt").write_text("\n".join(missing), "utf-8")
    for name, arguments in {
        "--help": ["run", "--help"],
        "sql, the list of views": ["sql"],
        "sql, links_of": ["sql", f"FROM links_of({literal})"],
        "sql, ancestors_of": ["sql", f"FROM ancestors_of({literal})"],
        "sql, all triples as csv": ["sql", "FROM triples", "--format=csv"],
        "sql, all triples as json": ["sql", "FROM triples", "--format=json"],
        "suggest": ["suggest", word],
        "suggest, a new word": ["suggest", word * 2],
        "suggest --file, 1,000 words": ["suggest", "--file", str(words), "--format=csv"],
        "export tsv": ["export", "tsv", f"{scratch}/tsv"],
        "export word2vec": ["export", "word2vec", f"{scratch}/vectors.txt", "--recipe", recipe],
        "export iwn": ["export", "iwn", f"{scratch}/iwn"],
        "export lmf": ["export", "lmf", f"{scratch}/lmf"],
        "review export": ["review", "export", str(sheet), "--kind=words"],
        "prune": ["prune"],
    }.items():
        show(name, seconds(warehouse, *arguments))
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": "accept"} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    show("review import", seconds(warehouse, "review", "import", str(sheet), "--reviewer=benchmark"))
    show("propose, after that import", seconds(warehouse, "propose"))


@contextmanager
def unreviewed_copy(warehouse: Path) -> Iterator[Path]:
    """For a benchmark that gives verdicts."""
    with tempfile.TemporaryDirectory() as folder:
        left_out = shutil.ignore_patterns("model", "ranks", "split", "decisions.jsonl")
        yield Warehouse(shutil.copytree(warehouse, Path(folder, "warehouse"), ignore=left_out)).store().root


def show(name: str, taken: float) -> None:
    print(f"{name:32}{taken:8.2f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=f"{__doc__} Other options go to `bengali-kg run`.")
    parser.add_argument("--keep", type=Path, help="a new folder to build in and keep")
    own, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        built = (own.keep or Path(folder, "warehouse")).resolve()
        if (built / "manifest.json").exists():
            parser.error("--keep needs a new folder: the benchmark records verdicts in it")
        time_run(built, options)
        time_commands(built, Path(folder))
