"""Logistic regression, under a pull towards what was believed before."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]


def confidence(coefficients: Reals, inputs: Reals) -> Reals:
    return np.exp(-np.logaddexp(0, -inputs @ coefficients))


def fit_logistic(inputs: Reals, answers: NDArray[np.bool_], weights: Reals, prior: Reals, pull: float) -> Reals:
    def loss(coefficients: Reals) -> tuple[float, Reals]:
        odds = inputs @ coefficients
        slope = weights * (confidence(coefficients, inputs) - answers)
        return weights @ np.logaddexp(0, np.where(answers, -odds, odds)), slope @ inputs

    return minimise(loss, prior, pull)


def minimise(loss: Callable[[Reals], tuple[float, Reals]], prior: Reals, pull: float) -> Reals:
    """The minimum of a loss, which gives its value and its gradient, under a pull towards `prior`."""
    from scipy.optimize import minimize

    def pulled(point: Reals) -> tuple[float, Reals]:
        value, gradient = loss(point)
        return value + pull * np.sum((point - prior) ** 2) / 2, gradient + pull * (point - prior)

    return minimize(pulled, prior, jac=True, method="L-BFGS-B").x
