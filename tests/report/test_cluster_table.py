"""The table of MC2's clusters, on invented chains."""

import pytest

from tests.report.invented import _FIT, entry_of, results_of, splits
from topic_kernels.analysis.selection import Names
from topic_kernels.report.tables.summaries import clusters
from topic_kernels.utils.files import write_json


def shown(folder, *chains):
    """The table's one row, by column heading."""
    files = [str(folder / f"{number}.json") for number in range(len(chains))]
    for file, chain in zip(files, chains, strict=True):
        write_json(file, chain)
    results = results_of(splits([0.5]))
    results.topic_files = {"d/mc2": files}
    sheet = clusters(
        entry_of("tables", kind="clusters", topics=["d/mc2"]), results, Names(results)
    ).sheet
    return {c.name: cell.text for c, cell in zip(sheet.columns, sheet.rows[0], strict=True)}


def chain_around(count):
    history = [[sweep, count + sweep % 2, 2] for sweep in range(12)]
    return _FIT | {"history": history, "clusters": _FIT["clusters"] | {"count": count}}


@pytest.mark.parametrize(("second", "r_hat"), [(10, "0.71"), (13, "2.55")])
def test_r_hat_compares_the_chains(second, r_hat, tmp_path):
    row = shown(tmp_path, chain_around(10), chain_around(second))
    assert (row["R-hat"], row["Clusters in each chain"]) == (r_hat, f"10, {second}")


def test_a_run_without_histories_has_no_r_hat(tmp_path):
    row = shown(tmp_path, _FIT)
    assert row["Clusters"] == "3"
    assert "R-hat" not in row
