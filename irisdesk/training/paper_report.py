"""Write the paper recipe's figures, training curves and confusion matrix."""

import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from irisdesk.training.paper import PaperResult


def write_report(result: PaperResult, out: Path) -> dict[str, str]:
    """Write `paper.png` and `paper.json`, and give the headline figures."""
    confusion, shown = result.confusion, np.unique(result.truth)
    right = confusion.diagonal()[shown]
    figures = {
        "Accuracy": str(result.accuracy),
        "Precision": f"{np.mean(right / np.maximum(confusion.sum(axis=0)[shown], 1)):.3f}",
        "Recall": f"{np.mean(right / np.bincount(result.truth)[shown]):.3f}",
        "The station's encoder": str(result.ours),
    }
    record = {"figures": figures, "history": result.history, "confusion": confusion.tolist()}
    (out / "paper.json").write_text(json.dumps(record), encoding="utf-8")

    figure = Figure((14, 4.4), layout="constrained")
    losses, accuracies, matrix = figure.subplots(1, 3)
    losses.plot([step["loss"] for step in result.history])
    losses.set(title="Training loss", xlabel="Step", yscale="log")
    tests = {number: step["accuracy"] for number, step in enumerate(result.history, 1) if "accuracy" in step}
    accuracies.plot(list(tests), list(tests.values()), marker="o")
    accuracies.set(title="Test accuracy", xlabel="Step", ylim=(0, 1))
    figure.colorbar(matrix.imshow(confusion, cmap="Blues"), label="Images")
    matrix.set(title="Confusion matrix", xlabel="Predicted eye", ylabel="True eye")
    figure.savefig(out / "paper.png")
    return figures
