"""The report's curves, as inline SVG pictures. A chart that the set cannot fill is left out."""

import io
import math
from collections.abc import Callable, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from irisdesk.evaluation.figures import Figures
from irisdesk.evaluation.scored import ScoredSet
from irisdesk.formats.pages import data_uri

_BLUE, _AMBER, _INK, _MUTED, _LINE = "#1d5fd1", "#c2700a", "#1b2733", "#5b6b7a", "#e3e8ed"
_STYLE: dict = {
    "svg.fonttype": "none",
    "font.family": "sans-serif",
    "font.sans-serif": ["Segoe UI", "DejaVu Sans"],
    "font.size": 9,
    "text.color": _INK,
    "axes.labelcolor": _MUTED,
    "axes.edgecolor": _MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color=['{_BLUE}', '{_AMBER}'], linestyle=['-', '--'])",
    "grid.color": _LINE,
    "xtick.color": _MUTED,
    "ytick.color": _MUTED,
    "legend.edgecolor": "none",
    "lines.linewidth": 2,
}
_PERCENT = FuncFormatter(lambda share, _: f"{100 * share:.4g}%")


def draw_charts(scored: ScoredSet, figures: Figures) -> dict[str, str]:
    charts: dict[str, Callable[[Axes, ScoredSet, Figures], None]] = {}
    if figures["pairs"]["fnmr_at_fmr"]:
        charts |= {"scores": _scores, "det": _det, "roc": _roc, "reject": _reject}
    if figures["one_eye"]:
        charts |= {"cmc": _cmc, "open_set": _open_set}
    pictures = {}
    with matplotlib.rc_context(_STYLE):
        for name, draw in charts.items():
            wide = name == "scores"
            figure = Figure((11.4 if wide else 5.5, 3.2))
            axes = figure.add_axes((0.08, 0.15, 0.905, 0.82) if wide else (0.135, 0.15, 0.825, 0.82))
            draw(axes, scored, figures)
            axes.xaxis.set_minor_locator(NullLocator())
            axes.yaxis.set_minor_locator(NullLocator())
            svg = io.BytesIO()
            figure.savefig(svg, format="svg")
            pictures[name] = data_uri(svg.getvalue(), "image/svg+xml")
    return pictures


def _scores(axes: Axes, scored: ScoredSet, figures: Figures) -> None:
    same, strangers = scored.pairs.same[~np.isnan(scored.pairs.same)], scored.pairs.strangers
    low, high = same.min(initial=strangers[0]), same.max(initial=strangers[-1])
    edges = np.linspace(low - 0.01, high + 0.01, 121)
    for scores, label, colour in ((strangers, "Different eyes", _AMBER), (same, "Same eye", _BLUE)):
        counts, _ = np.histogram(scores, len(edges) - 1, (edges[0], edges[-1]))
        axes.stairs(counts, edges, fill=True, alpha=0.65, color=colour, label=label)
    for key, style in (("site", "--"), ("largest", ":")):
        default = figures["default_thresholds"][key]
        label = f"Threshold for {default['eyes']:,} eyes"
        axes.axvline(default["threshold"], color=_INK, linestyle=style, linewidth=1.2, label=label)
    axes.set(xlabel="Score", ylabel="Pairs", yscale="log", ylim=(0.7, 3 * max(len(strangers), len(same))))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.legend(loc="upper right", ncols=2)


def _error_curves(scored: ScoredSet) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    pairs = scored.pairs
    fmrs = _rates(len(pairs.strangers))
    groups = {"All same-eye pairs": np.ones(len(pairs.same), bool), "Across sessions": scored.across_sessions}
    return fmrs, {
        label: np.array([pairs.missed(pairs.threshold(fmr))[chosen].mean() for fmr in fmrs])
        for label, chosen in groups.items()
        if chosen.any()
    }


def _det(axes: Axes, scored: ScoredSet, _: Figures) -> None:
    fmrs, curves = _error_curves(scored)
    for label, misses in curves.items():
        axes.plot(fmrs, misses, label=label, clip_on=False)
    _rate_axis(axes, "False match rate", fmrs)
    # Logarithmic, but with room for no misses at all.
    axes.set_yscale(
        "symlog", linthresh=10 ** -math.ceil(math.log10(len(scored.pairs.same) + 1)), linscale=0.4
    )
    axes.set(ylabel="False non-match rate", ylim=(0, 1))
    axes.yaxis.set_major_formatter(_PERCENT)
    axes.legend(loc="upper right")


def _roc(axes: Axes, scored: ScoredSet, _: Figures) -> None:
    fmrs, curves = _error_curves(scored)
    _plot_shares(axes, fmrs, {label: 1 - misses for label, misses in curves.items()}, "True match rate", 1)
    _rate_axis(axes, "False match rate", fmrs)


def _cmc(axes: Axes, scored: ScoredSet, figures: Figures) -> None:
    ranks = list(range(1, min(max(figures["people"], 2), 20) + 1))
    curves = {
        label: np.array([searches.hits(rank).rate for rank in ranks])
        for label, searches in (("One eye", scored.one_eye), ("Two eyes", scored.two_eyes))
        if len(searches.own)
    }
    _plot_shares(axes, ranks, curves, "Person found", 1)
    axes.set(xlabel="Rank", xlim=(1, ranks[-1]))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _open_set(axes: Axes, scored: ScoredSet, _: Figures) -> None:
    fpirs = _rates(len(scored.one_eye.own))
    curves = {
        label: np.array([searches.fnir_at(fpir).rate for fpir in fpirs])
        for label, searches in (("One eye", scored.one_eye), ("Two eyes", scored.two_eyes))
        if len(searches.own)
    }
    _plot_shares(axes, fpirs, curves, "Enrolled people missed (FNIR)", 0)
    _rate_axis(axes, "Strangers named (FPIR)", fpirs)


def _reject(axes: Axes, _: ScoredSet, figures: Figures) -> None:
    points = figures["quality"]["error_versus_reject"]
    misses = np.array([point["misses"].rate for point in points])
    _plot_shares(axes, [point["rejected"] for point in points], {"Remaining pairs": misses}, "Misses", 0)
    axes.set(xlabel="Images set aside, lowest quality first", xlim=(0, points[-1]["rejected"]))
    axes.xaxis.set_major_formatter(_PERCENT)


def _rates(trials: int) -> np.ndarray:
    """From the rarest event that this many trials can show."""
    return np.geomspace(1 / max(trials, 10), 1, 150)


def _rate_axis(axes: Axes, label: str, rates: np.ndarray) -> None:
    axes.set(xlabel=label, xscale="log", xlim=(rates[0], 1))
    axes.xaxis.set_major_formatter(
        lambda rate, _: f"{rate:g}" if rate > 0.005 else f"1e{math.log10(rate):.0f}"
    )


def _plot_shares(
    axes: Axes, x: Sequence[float] | np.ndarray, curves: dict[str, np.ndarray], label: str, best: int
) -> None:
    """The axis ends at the best possible share, 0 or 1, and spans at least one point."""
    for name, shares in curves.items():
        axes.plot(x, shares, label=name, clip_on=False)
    span = min(1, max(0.01, 1.25 * float(np.nanmax(abs(np.array(list(curves.values())) - best)))))
    axes.set(ylabel=label, ylim=(1 - span, 1) if best else (0, span))
    axes.yaxis.set_major_formatter(_PERCENT)
    axes.legend(loc="lower right" if best else "upper right")
