"""The two tables that only the article has: the open choices, and the claims with verdicts."""

from topic_kernels.report import convergence
from topic_kernels.report.claims import judge
from topic_kernels.report.page.build import Contents
from topic_kernels.report.page.verdicts import claim_in_words
from topic_kernels.report.results import Results
from topic_kernels.report.robustness import in_words
from topic_kernels.report.tables.sheet import Cell, Column, Sheet
from topic_kernels.study.readings import Specification


def own_tables(contents: Contents, results: Results) -> dict[str, tuple[str, Sheet]]:
    """By name, the title and the sheet of each that has any row."""
    tables = {
        "choices": ("What the works leave open", _choices(results.specification)),
        "claims": ("The claims, and their verdicts", _claims(contents, results)),
    }
    return {name: (title, sheet) for name, (title, sheet) in tables.items() if sheet.rows}


def _choices(specification: Specification) -> Sheet:
    rows = []
    for choice in specification.choices.values():
        written, *others = (option.title or name for name, option in choice.options.items())
        rows.append([choice.title[0].upper() + choice.title[1:], written, "; ".join(others)])
    columns = [Column(name, numeric=False) for name in ("As written", "Other options")]
    return Sheet.of(["Choice"], columns, rows)


def _claims(contents: Contents, results: Results) -> Sheet:
    rows: list[list[str | Cell]] = []
    main = {name: claim for name, claim in contents.claims.items() if claim.family == "main"}
    judgements = judge(main, results)
    for one in judgements:
        deciding, row = claim_in_words(one, results)["deciding"], results.claims.loc[one.claim]
        across = in_words(row, results.specification) if int(row["readings"]) > 1 else ""
        rows.append(
            [
                one.entry.statement + f" ({one.data} data)" * (one.data != "real"),
                *(deciding["effect"], deciding["interval"]),
                Cell(one.verdict, strong=one.verdict != "inconclusive"),
                across.removeprefix("is "),
            ]
        )
    columns = [Column("Effect"), Column("95% interval")]
    columns += [Column(name, numeric=False) for name in ("As written", "Across the readings")]
    notes = [
        "The effect is that of the comparison that decides the claim, and accuracies are on all "
        "held-out documents. Verdicts allow for the number of claims and intervals do not, so an "
        "interval can exclude zero beside an inconclusive verdict.",
        convergence.NOTE * any(not one.deciding.converged for one in judgements),
    ]
    return Sheet.of(["Claim"], columns, rows, *notes)
