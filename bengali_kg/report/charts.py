"""Pictures of the results. Matplotlib may not shape Bengali, so no word of a wordnet or a user goes into one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from bengali_kg.warehouse.artifacts import Artifact

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def fold_losses(models: Iterable[Artifact]) -> dict[str, list[float]]:
    return {"{protocol}, fold {fold}".format_map(model.labels): model.facts["losses"] for model in models}


def loss_chart(curves: Mapping[str, Sequence[float]]) -> Figure:
    figure, axes = _chart("epoch", "mean loss")
    for label, losses in curves.items():
        axes.plot(range(1, len(losses) + 1), losses, marker=".", label=label)
    axes.locator_params(axis="x", integer=True)
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    axes.legend(frameon=False, fontsize="small")
    return figure


def calibration_chart(folds: Iterable[tuple[int, Sequence[float], Sequence[float]]]) -> Figure:
    """Given each fold's number, and the mean confidence and the share recovered in each of its bins."""
    figure, axes = _chart("confidence", "share recovered")
    for fold, confidence, share in folds:
        axes.plot(confidence, share, marker=".", label=f"fold {fold}")
    top = max(axes.get_xlim()[1], axes.get_ylim()[1])
    axes.plot([0, top], [0, top], color="grey", linestyle=":", label="perfect")
    axes.legend(frameon=False, fontsize="small")
    return figure


def _chart(x: str, y: str) -> tuple[Figure, Axes]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4, 3), layout="constrained")
    axes = figure.add_subplot(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
