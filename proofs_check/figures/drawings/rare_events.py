"""Probabilities so small that only importance sampling can estimate them."""

import math
from typing import Any

import numpy as np
from matplotlib.ticker import MultipleLocator

import simulations
import theory
from proofs_check.figures.gallery import drawing
from proofs_check.figures.style import BLUE, GRAY, INK, PALE, SIMULATED, VERMILION
from theory.support import arguments


@drawing("rare-events", size=(10, 4.6), panels=(1, 2))
def rare_events(axes: Any, *, seed: int, eps: float = 0.1) -> None:
    """The chance of a bad sample for noiseless rays, and the VC bound on it. Where the bound drops
    below 1, the truth is already far beyond plain simulation. Importance sampling still finds it to
    within about 1%: the right panel divides each estimate, and its 95% interval, by the exact law."""
    left, right = axes
    rays = theory.Rays()
    gap = arguments.open_probability(eps, "eps")
    arguments.real(eps, "eps", least=0.015)  # The exact law is known up to N = 1e6.
    largest_n = math.ceil(200 / gap**2)  # The bound has fallen below 1 by then.
    sizes = np.linspace(largest_n / 40, largest_n, 40).round().astype(int)
    law = np.array([theory.log_bad_data_probability(theory.Rays(), n=n, eps=gap, exact=False) for n in sizes])
    bound = np.asarray(theory.vc_bound.log_probability(n=sizes, eps=gap, growth=rays))
    simulated_sizes = sizes[3::4]
    exact = law[3::4]
    seeds = np.random.default_rng(seed).integers(2**32, size=len(simulated_sizes))
    runs = [
        simulations.rare_bad_data(rays, n=n, eps=gap, seed=run_seed)
        for n, run_seed in zip(simulated_sizes, seeds, strict=True)
    ]
    logs = np.array([run.log_value for run in runs])
    log_10 = math.log(10)

    left.plot(sizes, bound / log_10, color=VERMILION, label="VC bound")
    left.plot(sizes, law / log_10, color=INK, linewidth=1.4, label="exact law")
    left.plot(simulated_sizes, logs / log_10, color=BLUE, label="importance sampling", **SIMULATED)
    left.set(ylabel="log₁₀ P(BAD)", ylim=(law[-1] / log_10 - 10, 18), title=f"Rays, ε = {eps:g}")
    left.axhspan(0, 18, color=PALE, zorder=0)
    left.text(0.98 * largest_n, 9, "vacuous", color=GRAY, fontsize=11, ha="right", va="center")
    left.legend(loc="lower left")

    low, high = np.exp(np.array([run.log_interval() for run in runs]).T - exact)
    right.axhline(1, color=INK, linewidth=1.4, label="_exact law")
    right.vlines(simulated_sizes, low, high, color=BLUE, linewidth=1.4, label="_95% interval")
    right.plot(simulated_sizes, np.exp(logs - exact), color=BLUE, label="_simulated / exact", **SIMULATED)
    right.set(ylabel="simulated / exact", ylim=(0.94, 1.06), title="The simulation's error")
    for ax in left, right:
        ax.set(xlabel="sample size N", xlim=(0, 1.03 * largest_n))
        ax.xaxis.set(major_locator=MultipleLocator(largest_n / 4), major_formatter="{x:,.0f}")
