"""AdamW under the one-cycle schedule (Smith and Topin 2019).

It uses torch's function for a step. The optimiser classes import torch's compiler and triton, which takes a second.
"""

import math

import torch
from torch import Tensor
from torch.optim.adamw import adamw

PEAK_RATE, WEIGHT_DECAY = 0.012, 0.05
FIRST_RATE = PEAK_RATE / 25
LAST_RATE = FIRST_RATE / 10_000
HIGH_MOMENTUM, LOW_MOMENTUM = 0.95, 0.85
WARM_UP = 0.1  # the share of the steps over which the rate rises and the momentum falls


class OneCycleAdamW:
    def __init__(self, weights: list[Tensor], steps: int) -> None:
        self.weights, self.steps, self.taken = weights, steps, 0
        self.means = [torch.zeros_like(weight) for weight in weights]
        self.squares = [torch.zeros_like(weight) for weight in weights]
        self.counts = [torch.zeros(()) for _ in weights]

    def descend(self, gradients: list[Tensor]) -> None:
        rate, momentum = self._schedule()
        with torch.no_grad():
            adamw(
                self.weights,
                gradients,
                exp_avgs=self.means,
                exp_avg_sqs=self.squares,
                max_exp_avg_sqs=[],
                state_steps=self.counts,
                fused=True,
                amsgrad=False,
                beta1=momentum,
                beta2=0.999,
                lr=rate,
                weight_decay=WEIGHT_DECAY,
                eps=1e-8,
                maximize=False,
            )
        self.taken += 1

    def _schedule(self) -> tuple[float, float]:
        """The rate and the momentum of the next step."""
        peak = WARM_UP * self.steps - 1
        if self.taken <= peak:
            done = self.taken / peak
            return _cosine(FIRST_RATE, PEAK_RATE, done), _cosine(HIGH_MOMENTUM, LOW_MOMENTUM, done)
        done = (self.taken - peak) / (self.steps - 1 - peak)
        return _cosine(PEAK_RATE, LAST_RATE, done), _cosine(LOW_MOMENTUM, HIGH_MOMENTUM, done)


def _cosine(start: float, end: float, done: float) -> float:
    return end + (start - end) / 2 * (math.cos(math.pi * done) + 1)
