"""Marking the numbers that rest on a fit whose solver stopped at its limit on iterations."""

import pandas as pd

MARK = "†"
NOTE = f"{MARK} At least one fit behind this number stopped before it converged."


def converged(rows: pd.DataFrame) -> bool:
    """False if any of these rows of scores.csv is known not to have converged."""
    return "converged" not in rows or not rows["converged"].eq(False).any()


def mark(rows: pd.DataFrame) -> str:
    """What to print after a number that is made from these rows: `MARK`, or nothing."""
    return "" if converged(rows) else MARK


def note(rows: pd.DataFrame) -> str:
    """The note for a table or figure that shows these rows: `NOTE`, or nothing."""
    return "" if converged(rows) else NOTE
