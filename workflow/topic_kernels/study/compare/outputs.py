"""The tables, figures and page that `tmk compare` makes of a user's corpus."""

from typing import Any

from topic_kernels.study.given_test import ENDING

TEST_TABLE = "leaderboard-test"
_FOLDS = (
    "The documents are cut into {folds} folds. Each method is tested on each fold in turn, after "
    "being trained and tuned on the other folds. "
)
_DEFAULT = {
    "title": "What the default is",
    "text": "The default is what tmk train fits when you name no method. It is kernel ridge "
    "regression. For texts, it weighs their topics, words, pairs of words and characters by how "
    "well each predicts your labels. The Topic Model Kernel (TMK) compares two documents' topics, "
    "and TF-IDF compares their words.",
}
_MEANINGS = {
    "macro_f1": "Macro F1 gives every class the same weight, and is 100% when every document gets "
    "its own label.",
    "micro_f1": "Micro F1 counts every label of every document alike, and is 100% when each "
    "document gets all of its labels and no other.",
}


def outputs(dataset: str, experiment: str, measure: str, models: list[str]) -> dict[str, Any]:
    """The config's `tables`, `figures` and `report`. The first of `models` has its words shown."""
    scored = {"experiments": [experiment], "measure": measure}
    tables = {
        "leaderboard": {"kind": "leaderboard", "title": "Leaderboard", **scored},
        "per-class": {
            "kind": "per-class",
            "title": "The recommended method on each class",
            "caption": "Precision is the share of a class's predictions that are right. Recall is "
            "the share of its documents that are found. F1 is their harmonic mean.",
            **scored,
        },
        "corpus": {"kind": "datasets", "title": "The corpus", "datasets": [dataset]},
    }
    figures = {
        "leaderboard": {"kind": "leaderboard", "title": "Scores with their intervals", **scored},
        "confusion": {
            "kind": "confusion",
            "title": "Which classes the recommended method confuses",
            "caption": "Each row shows how the documents of one class were labelled, in percent. "
            "Right answers lie on the diagonal.",
            **scored,
        },
    }
    if measure == "micro_f1":  # with several labels a row, none is mistaken for another
        del figures["confusion"]
    sections = [
        {
            "title": "How the methods compare",
            "text": _FOLDS + _MEANINGS[measure],
            "remarks": [_DEFAULT],
            "show": ["leaderboard"],
        },
        {"title": "Class by class", "show": ["per-class", *figures.keys() & {"confusion"}]},
        {"title": "Topics", "show": ["top-words"]},
    ]
    if models:
        caption = "These topics were fitted without the documents of the first fold."
        topics = {"kind": "top-words", "topics": [f"{dataset}/{models[0]}"], "caption": caption}
        tables["top-words"] = {"title": "The likeliest words of each topic", **topics}
        figures["top-words"] = {"title": "The largest topics", **topics}
    appendix = {"title": "The corpus and the searches", "appendix": True, "show": ["corpus"]}
    report = {
        "recommend": "leaderboard",
        "sections": [*sections, appendix | {"surfaces": {experiment: ""}}],
        "numbers": {"folds": {"setting": "protocol.splits"}},
    }
    return {"tables": tables, "figures": figures, "report": report}


def table_of_test_set(dataset: str, experiment: str, measure: str) -> dict[str, Any]:
    """The further entry of `tables` for a data set that has a `test` file."""
    return {
        TEST_TABLE: {
            "kind": "test-set",
            "title": "Scores on the test set",
            "experiments": [experiment, experiment + ENDING],
            "datasets": [dataset + ENDING],
            "measure": measure,
        }
    }
