"""Time us and DGL-KE in turn on one graph, each with every core or with one card.

It needs only torch, numpy and the DGL-KE overlay, which imports scipy and requests. DGL-KE's times are those that it
prints, without its start-up, its reading of the data and its first steps. Ours are of whole calls, after a warm-up.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch

from benchmarks.graphs import Graph, read_wordnet
from bengali_kg.embedding.devices import Hardware
from bengali_kg.embedding.dglke import LOSS, dglke_output, read_model
from bengali_kg.embedding.graph import Answers, Ids
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.overlay import require_dglke
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipe import DglkeRecipe, SoftmaxRecipe
from bengali_kg.embedding.training import train
from bengali_kg.errors import UserError
from bengali_kg.recipes import DGLKE, TUNED

Result = TypeVar("Result")
SAME_WORK: dict[str, Any] = {"dim": 200, "negatives": 256}
PLAIN = replace(DGLKE, **SAME_WORK, epochs=2, batch_negatives=False)
DGLKE_BATCHES = (1024, 4096)  # it is timed at each, and the faster counts
DGLKE_RANKED_AT_ONCE = {"cpu": (8, 32), "cuda": (64, 512)}  # likewise
DGLKE_RANKED = 2048  # test triples. Its rate does not depend on their number
MOST_EPOCHS = 30


class PeerRun(NamedTuple):
    model: Model
    examples: int
    train_seconds: float
    rank_seconds: float


@dataclass(frozen=True)
class Bench:
    graph: Graph
    device: str
    cores: int  # 1 with a card

    def throughput(self) -> dict[str, Any]:
        """Examples a second. We run a training on each core, as the pipeline does."""
        runs = [self.peer(replace(PLAIN, batch_size=size)) for size in DGLKE_BATCHES]
        theirs = max(run.examples / run.train_seconds for run in runs)
        recipe = replace(TUNED, **SAME_WORK, epochs=3)
        ours, fp32, ungrouped = (
            self._examples_a_second(replace(recipe, **change))
            for change in ({}, {"precision": "fp32"}, {"answers": 1, "batch_size": 1024})
        )
        return {
            "train_ratio": ours / theirs,
            "train_ratio_fp32": fp32 / theirs,
            "train_ratio_one_answer_a_query": ungrouped / theirs,
            "examples_a_second": {"ours": ours, "ours_fp32": fp32, "dglke": theirs},
        }

    def time_to_quality(self, peer: PeerRun) -> dict[str, Any]:
        """We train once, for the fewest epochs that match DGL-KE on the validation triples."""
        target = self._mrr(peer.model, self.graph.valid)
        for epochs in range(1, MOST_EPOCHS + 1):
            model, seconds = self._timed_training(recipe := replace(TUNED, epochs=epochs))
            if self._mrr(model, self.graph.valid) >= target:
                break
        else:
            return {"time_to_quality_ratio": None, "quality": f"{MOST_EPOCHS} epochs did not reach MRR {target:.3f}"}
        _, fp32_seconds = self._timed_training(replace(recipe, precision="fp32"))
        return {
            "time_to_quality_ratio": peer.train_seconds / seconds,
            "time_to_quality_ratio_fp32": peer.train_seconds / fp32_seconds,
            "seconds_to_quality": {"ours": seconds, "ours_fp32": fp32_seconds, "dglke": peer.train_seconds},
            "our_epochs": epochs,
            "test_mrr": {"ours": self._mrr(model, self.graph.test), "dglke": self._mrr(peer.model, self.graph.test)},
        }

    def ranking(self, model: Model) -> dict[str, Any]:
        """Filtered ranks a second in fp32. We rank the test set on each core, as the pipeline does its folds."""
        sample, sizes = self.graph.test[:DGLKE_RANKED], DGLKE_RANKED_AT_ONCE[self.device]
        runs = [self.peer(replace(PLAIN, epochs=1), sample, "--test", f"--batch_size_eval={size}") for size in sizes]
        theirs = 2 * len(sample) / min(run.rank_seconds for run in runs)
        ours, on_sample = (self._ranks_a_second(model, triples) for triples in (self.graph.test, sample))
        asked = model.vocabulary.queries(self.graph.test)[0]
        used = ours * len(np.unique(asked)) / len(asked) * 2 * model.word_vectors.size / 1e9
        limit = self._product_limit()
        return {
            "rank_ratio": ours / theirs,
            "rank_ratio_on_dglkes_sample": on_sample / theirs,
            "ranks_a_second": {"ours": ours, "dglke": theirs},
            "gflops": {"our_ranking": used, "plain_product": limit},
            "share_of_product_limit": used / limit,
        }

    def peer(self, recipe: DglkeRecipe, test: Ids | None = None, *more: str) -> PeerRun:
        print(f"DGL-KE: {recipe}", file=sys.stderr)
        data = "complex", recipe, self.graph.vocabulary, self.graph.train
        with tempfile.TemporaryDirectory() as folder:
            output = "".join(dglke_output(Path(folder), *data, self.device, self.cores, test, *more))
            model = read_model(Path(folder), *data)
        [(_, steps, _), *_] = LOSS.findall(output)
        laps = re.findall(r"\[Train\] (\d+) steps take ([\d.]+)", output)[self.cores :]
        seconds = int(steps) * fmean(float(took) / int(count) for count, took in laps)
        examples = recipe.epochs * len(self.graph.vocabulary.mirrored(self.graph.train))
        return PeerRun(model, examples, seconds, sum(map(float, re.findall(r"testing takes ([\d.]+)", output))))

    def _train(self, recipe: SoftmaxRecipe) -> Model:
        return train("complex", recipe, self.graph.vocabulary, self.graph.train, self.device)[0]

    def _timed_training(self, recipe: SoftmaxRecipe) -> tuple[Model, float]:
        self._train(replace(recipe, epochs=1))
        return timed(lambda: self._train(recipe))

    def _examples_a_second(self, recipe: SoftmaxRecipe) -> float:
        self._train(replace(recipe, epochs=1))
        _, seconds = timed(lambda: self._on_each_core(lambda core: self._train(replace(recipe, seed=core))))
        return self.cores * recipe.epochs * len(Answers.of(self.graph.vocabulary, self.graph.train).word) / seconds

    def _ranks_a_second(self, model: Model, triples: Ids) -> float:
        self._mrr(model, triples[:100])
        _, seconds = timed(lambda: self._on_each_core(lambda core: self._mrr(model, triples)))
        return self.cores * 2 * len(triples) / seconds

    def _mrr(self, model: Model, triples: Ids) -> float:
        return float(np.mean(1 / filtered_ranks(model, self.graph.ranking(triples), self.device)))

    def _product_limit(self) -> float:
        """GFLOP/s of the fastest of some fp32 products that do nothing else."""

        def rate(size: int, product: Callable[..., Any]) -> float:
            matrices = torch.randn(self.cores, 3, size, size, device=self.device)
            repeats = max(2, 2**34 // size**3) if self.device == "cpu" else 2**44 // size**3

            def multiply(core: int) -> None:
                left, right, out = matrices[core]
                for _ in range(repeats):
                    product(left, right, out=out)
                out.sum().item()

            return self.cores * repeats * 2 * size**3 / timed(lambda: self._on_each_core(multiply))[1] / 1e9

        if self.device == "cuda":
            return max(rate(size, torch.mm) for size in (2048, 4096, 8192))

        def by_numpy(left: torch.Tensor, right: torch.Tensor, out: torch.Tensor) -> None:
            np.matmul(left.numpy(), right.numpy(), out=out.numpy())

        return max(rate(size, product) for size in (512, 1024, 2048) for product in (torch.mm, by_numpy))

    def _on_each_core(self, work: Callable[[int], object]) -> None:
        def task(core: int) -> None:
            torch.set_num_threads(1)
            torch.set_flush_denormal(True)
            work(core)

        with ThreadPoolExecutor(self.cores) as executor:
            list(executor.map(task, range(self.cores)))
        torch.set_num_threads(self.cores)


def timed(function: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def measure(source: Path, language: str, wanted_device: str) -> dict[str, Any]:
    require_dglke()
    hardware = Hardware.here()
    device = hardware.device(wanted_device)
    bench = Bench(read_wordnet(source, language), device, hardware.cores if device == "cpu" else 1)
    torch.set_num_threads(bench.cores)
    torch.set_flush_denormal(True)
    setting = {"device": device, "cores": bench.cores, "precision": vars(hardware.settled(TUNED, device))["precision"]}
    best = bench.peer(replace(DGLKE, epochs=10, dim=SAME_WORK["dim"]))
    return setting | bench.throughput() | bench.time_to_quality(best) | bench.ranking(best.model)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a release, as for `bengali-kg run --source`")
    parser.add_argument("--language", default="bengali")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args()
    try:
        figures = measure(arguments.data, arguments.language, arguments.device)
    except UserError as error:
        sys.exit(f"Error: {error}")
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 3))
    print(json.dumps(rounded) if arguments.json else "\n".join(f"{key:32}{value}" for key, value in rounded.items()))
