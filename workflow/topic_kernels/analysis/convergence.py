"""Whether results have settled: a solver that stopped at its limit, and chains that disagree."""

from typing import Any

import pandas as pd

from topic_kernels.study.records import ChainSummary
from topic_kernels.topics.convergence import FEWEST_DRAWS, r_hat, settled_clusters

MARK = "†"
NOTE = f"{MARK} At least one fit behind this number stopped before it converged."
FIGURE_NOTE = f"{MARK} Some of these fits did not converge."


def converged(rows: pd.DataFrame) -> bool:
    """False if any of these rows of scores.csv is known not to have converged."""
    return "converged" not in rows or not rows["converged"].eq(False).any()


def mark(rows: pd.DataFrame) -> str:
    """What to print after a number that is made from these rows: `MARK`, or nothing."""
    return "" if converged(rows) else MARK


def note(rows: pd.DataFrame) -> str:
    """The note for a table or figure that shows these rows: `NOTE`, or nothing."""
    return "" if converged(rows) else NOTE


def agreement(chains: list[ChainSummary]) -> dict[str, Any]:
    """How far chains agree on the number of clusters. A run of format 1 has no history."""
    draws = [settled_clusters(chain["history"]) for chain in chains if "history" in chain]
    counts = ", ".join(str(chain["clusters"]["count"]) for chain in chains)
    return {
        "each_chain": counts if len(chains) > 1 else None,
        "r_hat": r_hat(draws) if draws and len(draws[0]) >= FEWEST_DRAWS else None,
    }
