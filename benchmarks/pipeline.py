"""Time `bengali-kg run` on a new warehouse, step by step, and then again with nothing to do."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bengali_kg.pipeline.instance import open_instance


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "bengali_kg", *arguments], check=True)
    return time.perf_counter() - start


def measure(warehouse: Path, options: list[str]) -> None:
    run = ["run", "--warehouse", str(warehouse), *options]
    times = {"whole run": seconds(*run)}
    with open_instance(warehouse) as instance:
        for step in instance.get_run_step_stats(instance.get_runs()[0].run_id):
            times[f"  {step.step_key}"] = (step.end_time or 0) - (step.start_time or 0)
    times["run with nothing to do"] = seconds(*run)
    times["sql"] = seconds("sql", "--warehouse", str(warehouse), "SELECT count(*) FROM triples")
    for name, taken in times.items():
        print(f"{name:28}{taken:8.1f} s")
    print(f"{'peak memory':28}{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6:8.1f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=f"{__doc__} Other options go to `bengali-kg run`.")
    parser.add_argument("--keep", type=Path, help="a new folder to build in and keep")
    own, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        measure((own.keep or Path(folder)).resolve(), options)
