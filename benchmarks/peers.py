"""Time us and DGL-KE in turn on one graph, each with every core or with one card.

It needs only torch, numpy and the DGL-KE overlay, which imports scipy and requests. DGL-KE's times are those that it
prints, without its start-up, its reading of the data and its first steps. Ours are of whole calls, after a warm-up.
"""

import argparse
import itertools
import json
import re
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
import torch

from benchmarks.graphs import Graph, read_wordnet
from bengali_kg.base.errors import UserError
from bengali_kg.embedding.devices import Hardware, settled
from bengali_kg.embedding.dglke import LOSS, dglke_output, read_model
from bengali_kg.embedding.graph import Answers, Ids
from bengali_kg.embedding.model import Model
from bengali_kg.embedding.overlay import require_dglke
from bengali_kg.embedding.ranking import filtered_ranks
from bengali_kg.embedding.recipe import DglkeRecipe, SoftmaxRecipe
from bengali_kg.embedding.recipes import DGLKE, MODELS, TUNED
from bengali_kg.embedding.training import train

SAME_WORK: dict[str, Any] = {"dim": 200, "negatives": 256}
PLAIN = replace(DGLKE, **SAME_WORK, epochs=2, batch_negatives=False)
DGLKE_BATCHES = (1024, 4096)  # it is timed at each, and the faster counts
DGLKE_RANKED_AT_ONCE = {"cpu": (8, 32), "cuda": (64, 512)}  # likewise
TRIAL_RANKED = 512  # triples on which that choice is made
TARGET_MRR = 0.75  # on the validation triples: about where DGL-KE's tuned recipe ends on Bengali
MOST_EPOCHS = 23
COMPARED = {"default": TUNED, "large_batches": replace(TUNED, batch_size=2048, negatives=2048)}
SEEDS = 3
PARTS = ["throughput", "quality", "ranking"]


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
        recipe = replace(TUNED, **SAME_WORK, epochs=3, precision="fp32")
        fp32, auto, ungrouped = (
            self._examples_a_second(replace(recipe, **change))
            for change in ({}, {"precision": "auto"}, {"answers": 1, "batch_size": 1024})
        )
        return {
            "train_ratio_fp32": fp32 / theirs,
            "train_ratio": auto / theirs,
            "train_ratio_one_answer_a_query": ungrouped / theirs,
            "examples_a_second": {"ours_fp32": fp32, "ours": auto, "dglke": theirs},
        }

    def time_to_quality(self, target: float) -> dict[str, Any]:
        """Each side trains once with its tuned recipe, for the fewest epochs that reach `target`."""

        def theirs(epochs: int) -> tuple[Model, float]:
            run = self.peer(replace(DGLKE, epochs=epochs))
            return run.model, run.train_seconds

        def ours(precision: Any) -> Callable[[int], tuple[Model, float]]:
            return lambda epochs: timed(lambda: self._train(replace(TUNED, epochs=epochs, precision=precision)))

        trainings = {"ours_fp32": ours("fp32"), "ours": ours("auto"), "dglke": theirs}
        reached = {side: self._fewest_epochs(training, target) for side, training in trainings.items()}
        if short := [side for side, found in reached.items() if not found]:
            return {"time_to_quality_ratio": None, "quality": f"{short[0]} did not reach MRR {target}"}
        seconds = {side: found["seconds"] for side, found in reached.items()}
        return {
            "time_to_quality_ratio_fp32": seconds["dglke"] / seconds["ours_fp32"],
            "time_to_quality_ratio": seconds["dglke"] / seconds["ours"],
            "target_mrr": target,
            "to_quality": reached,
        }

    def ranking(self) -> dict[str, Any]:
        """Filtered ranks a second in fp32. Each side ranks the whole test set once, with DGL-KE's tuned vectors.

        Our time depends on how good those are, so we also rank with those of one plain epoch.
        """

        def theirs(recipe: DglkeRecipe, triples: Ids, at_once: int) -> PeerRun:
            return self.peer(recipe, triples, "--test", f"--batch_size_eval={at_once}")

        test, sizes = self.graph.test, DGLKE_RANKED_AT_ONCE[self.device]
        trials = {size: theirs(replace(PLAIN, epochs=1), test[:TRIAL_RANKED], size) for size in sizes}
        peer = theirs(DGLKE, test, min(sizes, key=lambda size: trials[size].rank_seconds))
        seconds, barely_trained = (self._rank_seconds(run.model, test) for run in (peer, trials[sizes[0]]))
        queries = len(np.unique(peer.model.vocabulary.queries(test)[0]))
        in_full = queries * 2 * peer.model.word_vectors.size / 1e9 / self._product_limit()
        return {
            "rank_ratio": peer.rank_seconds / seconds,
            "rank_ratio_barely_trained": peer.rank_seconds / barely_trained,
            "ranked_triples": len(test),
            "ranks_a_second": {"ours": 2 * len(test) / seconds, "dglke": 2 * len(test) / peer.rank_seconds},
            "rank_seconds": {"ours": seconds, "barely_trained": barely_trained, "plain_product_alone": in_full},
        }

    def recipes(self) -> dict[str, Any]:
        """Our models alone: over some seeds, a training's median seconds and its mean MRR on the validation triples."""
        figures = {}
        for name, (label, recipe) in itertools.product(MODELS, COMPARED.items()):
            self._train(replace(recipe, epochs=1), name)
            runs = [timed(partial(self._train, replace(recipe, seed=seed), name)) for seed in range(SEEDS)]
            figures[f"{name}_{label}"] = {
                "seconds": median(seconds for _, seconds in runs),
                "mrr": fmean(self._mrr(model, self.graph.valid) for model, _ in runs),
            }
        return figures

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

    def _train(self, recipe: SoftmaxRecipe, name: str = "complex") -> Model:
        return train(name, recipe, self.graph.vocabulary, self.graph.train, self.device)[0]

    def _fewest_epochs(self, training: Callable[[int], tuple[Model, float]], target: float) -> dict[str, float]:
        """The shortest training that reaches `target`, found by bisection. Empty if there is none."""
        reached: dict[str, float] = {}
        fewest, most = 1, MOST_EPOCHS
        while fewest <= most:
            model, seconds = training(epochs := (fewest + most) // 2)
            if (mrr := self._mrr(model, self.graph.valid)) >= target:
                reached, most = {"epochs": epochs, "seconds": seconds, "mrr": mrr}, epochs - 1
            else:
                fewest = epochs + 1
        return reached

    def _examples_a_second(self, recipe: SoftmaxRecipe) -> float:
        self._train(replace(recipe, epochs=1))
        _, seconds = timed(lambda: self._on_each_core(lambda core: self._train(replace(recipe, seed=core))))
        return self.cores * recipe.epochs * len(Answers.of(self.graph.vocabulary, self.graph.train).word) / seconds

    def _rank_seconds(self, model: Model, triples: Ids) -> float:
        """The cores share the triples, as DGL-KE's processes do."""
        self._mrr(model, triples[:100])
        shares = np.array_split(triples[np.lexsort((triples[:, 0], triples[:, 1]))], self.cores)
        return timed(lambda: self._on_each_core(lambda core: self._mrr(model, shares[core])))[1]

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


def timed[Result](function: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def measure(source: Path, language: str, wanted_device: str, target: float, parts: list[str]) -> dict[str, Any]:
    if parts != ["recipes"]:
        require_dglke()
    hardware = Hardware.here()
    device = hardware.device(wanted_device)
    bench = Bench(read_wordnet(source, language), device, hardware.cores if device == "cpu" else 1)
    torch.set_num_threads(bench.cores)
    torch.set_flush_denormal(True)
    figures = {
        "device": device,
        "cores": bench.cores,
        "precision": vars(settled(TUNED, device, hardware.native_bf16))["precision"],
    }
    measurements: dict[str, Callable[[], dict[str, Any]]] = {
        "throughput": bench.throughput,
        "quality": partial(bench.time_to_quality, target),
        "ranking": bench.ranking,
        "recipes": bench.recipes,
    }
    for part in parts:
        figures |= (found := measurements[part]())
        print(found, file=sys.stderr)  # so that a run that is cut short leaves what it has measured
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a release, as for `bengali-kg run --source`")
    parser.add_argument("--language", default="bengali")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--mrr", type=float, default=TARGET_MRR, help="the quality at which both sides stop")
    parser.add_argument("--only", choices=PARTS, help="one part of the comparison")
    parser.add_argument("--recipes", action="store_true", help="instead, compare our default with large batches")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args()
    chosen = ["recipes"] if arguments.recipes else [arguments.only] if arguments.only else PARTS
    try:
        figures = measure(arguments.data, arguments.language, arguments.device, arguments.mrr, chosen)
    except UserError as error:
        sys.exit(f"Error: {error}")
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 3))
    print(json.dumps(rounded) if arguments.json else "\n".join(f"{key:32}{value}" for key, value in rounded.items()))
