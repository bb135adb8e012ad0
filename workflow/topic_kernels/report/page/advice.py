"""What a leaderboard comes to, in the few sentences that open a report on a user's corpus."""

import math
import shlex

import pandas as pd

from topic_kernels.analysis.measures import MEASURES
from topic_kernels.analysis.ranking import GUESSING, method_titles, rank_methods, recommended
from topic_kernels.analysis.results import Results
from topic_kernels.analysis.selection import Names, scores_of
from topic_kernels.study.schema.tables import RankingTable


def advice(entry: RankingTable, results: Results, train: str) -> dict[str, str]:
    """The `method` that a leaderboard recommends, a `text` on why, and the `command` for it."""
    measure, names = MEASURES[entry.measure], Names(results)
    ranked = rank_methods(scores_of(entry, results), entry.measure)
    chosen = recommended(ranked)
    title = method_titles(ranked, names)[ranked.index.get_loc(chosen.name)]
    score = f"Its {measure.title[0].lower()}{measure.title[1:]} is "
    score += measure.number(chosen["mean"]) + measure.unit
    if not math.isnan(chosen["low"]):
        ends = measure.interval(chosen["low"], chosen["high"])
        score += f", with a 95% interval from {ends}{measure.unit}"
    sentences = [f"{score}."]
    equals = int((ranked["standing"].eq("equal") | ranked["rank"].eq(1)).sum())
    if equals > 1:
        sentences.append(
            f"Of the {len(ranked)} methods tried, {equals} are as good as each other on these "
            "documents, and this is the simplest of them."
        )
    else:
        sentences.append(f"It is the best of the {len(ranked)} methods tried.")
    for _, guess in ranked[ranked["kernel"] == GUESSING].head(1).iterrows():
        level = measure.number(guess["mean"]) + measure.unit
        sentences.append(f"Always answering the largest class scores {level}.")
        if guess["standing"] != "worse":
            sentences.append("No method is clearly better than that, so trust none of them yet.")
    command = training_command(train, chosen)
    return {"method": title, "text": " ".join(sentences), "command": command}


def training_command(train: str, method: pd.Series) -> str:
    """A `tmk train` command, with the options that name a ranked method added."""
    options = {key: method[key] for key in ("features", "kernel", "variant", "tuning")}
    if options["tuning"] == "tuned":
        del options["tuning"]
    words = [word for key, value in options.items() if value for word in (f"--{key}", value)]
    return f"{train} {shlex.join(words)}"
