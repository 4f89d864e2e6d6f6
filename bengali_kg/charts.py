"""Pictures of the results."""

from pathlib import Path


def draw_losses(curves: dict[str, list[float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 3), layout="constrained")
    axes = figure.add_subplot(xlabel="epoch", ylabel="mean loss")
    for label, losses in curves.items():
        axes.plot(range(1, len(losses) + 1), losses, marker=".", label=label)
    axes.locator_params(axis="x", integer=True)
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False)
    figure.savefig(path)
