"""The page's text and links, for the papers' own config on invented scores."""

import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from tests.report.pages import assert_each_claim_links_to_its_own_number
from topic_kernels.analysis.reproduction import Published
from topic_kernels.errors import InputError
from topic_kernels.report.page.build import Exhibit, arrange, linked
from topic_kernels.report.stored import read_provenance
from topic_kernels.study.schema.base import Output
from topic_kernels.study.schema.report import Section
from topic_kernels.utils.files import write_json


def test_every_claim_and_output_of_the_papers_has_its_place(papers):
    page = Path(papers.run, "report.html").read_text(encoding="utf-8")
    for section in ("claim", "table", "figure"):
        shown = re.findall(f'id="{section}-([^"]+)"', page)
        assert sorted(shown) == sorted(getattr(papers.plan.config, f"{section}s"))
    assert "More results" not in page
    assert "partly stand-in data" in page
    order = ["findings", "figure-leads", "table-choices", "table-diagnoses-main", "table-claims"]
    order += ["figure-geometry", "table-fisher-parts", "appendix", "verdicts", "table-table1"]
    assert sorted(order, key=lambda name: page.index(f'id="{name}"')) == order
    for kind, count in (("Table", 5), ("Figure", 11)):
        numbers = [int(n) for n in re.findall(rf'class="label">{kind} (\d+)', page)]
        assert numbers == sorted(numbers)
        assert set(numbers) == set(range(1, count + 1))
        letters = re.findall(rf'class="label">{kind} ([A-Z])', page)
        assert letters == sorted(set(letters))
    assert not re.findall(r"@\w", page[page.index("<main>") : page.index('id="provenance"')])


def test_invented_scores_do_not_bear_the_findings_out(papers):
    page = Path(papers.run, "report.html").read_text(encoding="utf-8")
    objected = re.findall(r'<mark>(.*?)</mark> <strong class="objection">(.*?)<', page)
    objection = dict(objected)["When all kernels are tuned, TMK wins by a little."]
    assert "Tuned TMK beats the four baselines on Reddit: " in objection


def test_every_published_figure_is_shown(papers):
    tables = [pd.read_csv(Path(papers.run, "tables", f"{name}.csv")) for name in papers.plan.tables]
    shown = pd.concat(table for table in tables if "published" in table).dropna(subset="published")
    for row in Published(papers.results().published_file).rows:
        alike = shown[(shown["dataset"] == row["dataset"]) & (shown["kernel"] == row["kernel"])]
        assert (
            float(row["value"]) in alike.loc[alike["measure"] == row["measure"], "published"].array
        )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs `pdflatex` on the PATH")
def test_every_table_compiles_as_latex(papers, own, tmp_path):
    files = [file for run in (papers, own) for file in Path(run.run, "tables").glob("*.tex")]
    body = r"\clearpage".join(file.read_text(encoding="utf-8") for file in files)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(preamble + body + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert int(re.search(r"\((\d+) pages", done.stdout)[1]) >= len(files)


def test_sections_skip_what_is_absent_and_lose_nothing():
    more, own, a, ab = outputs = [
        Exhibit.of("table", n, Output()) for n in ("a-more", "a-own", "a", "ab")
    ]
    sections = [Section(title="", show=show) for show in (["absent", "a"], ["a-own"])]
    assert arrange(sections, outputs) == [[a, more], [own], [ab]]


def test_mentions_become_links_and_the_rest_stays_text():
    titles = {"t": "Table 1. Scores", "u": "A & B"}
    outputs = [Exhibit.of("table", name, Output(title=title)) for name, title in titles.items()]
    assert linked("<i>Table 1, Table 12 and “A & B”", outputs) == (
        '&lt;i&gt;<a href="#table-t">Table 1</a>, Table 12 and <a href="#table-u">“A &amp; B”</a>'
    )


def test_every_claim_links_to_its_evidence_and_every_link_arrives(papers):
    page = Path(papers.run, "report.html").read_text(encoding="utf-8")
    assert set(re.findall('href="#([^"]+)"', page)) <= set(re.findall(' id="([^"]+)"', page))
    assert_each_claim_links_to_its_own_number(papers.run)


def test_no_mention_of_a_table_or_figure_is_left_unlinked(papers):
    page = Path(papers.run, "report.html").read_text(encoding="utf-8")
    shown = re.sub(
        r'<(a|pre|script|style|span class="label")[ >].*?</(a|pre|script|style|span)>'
        "|<summary>[^<]*</summary>",
        "",
        page,
        flags=re.DOTALL,
    )
    shown = re.sub(r'<div class="turning">.*?</section>', "", shown, flags=re.DOTALL)
    quoted = re.findall(r"(?:Table|Figure)s? \d+|“.*?”", re.sub("<[^>]*>", "", shown))
    assert quoted == ["“as written”", "“as released”"]  # the names of readings


def test_the_tables_of_eigenvalues_and_costs_agree_with_their_claims(papers):
    claims = pd.read_csv(Path(papers.run, "claims.csv"), index_col="claim")
    least = pd.read_csv(Path(papers.run, "tables", "eigenvalues.csv"))["least"].min()
    assert least == pytest.approx(claims.loc["positive-definite", "effect"])
    costs = pd.read_csv(Path(papers.run, "tables", "fisher-costs.csv"))
    costs = costs.query("measure == 'vc_estimate' and tuning == 'default'")
    means = costs.pivot(index="dataset", columns="features", values="geometric_mean")
    ratios = means["gamma-score"] / means["dirichlet"]
    assert (
        pytest.approx(claims.loc["slides-lower-vc-usa", "effect"], rel=1e-4)
        == ratios["reuters-usa"]
    )


def test_a_newer_or_missing_run_is_refused(tmp_path):
    with pytest.raises(InputError, match="missing or damaged"):
        read_provenance(tmp_path / "provenance.json")
    write_json(tmp_path / "provenance.json", {"format_version": 99})
    with pytest.raises(InputError, match=r"has format 99.*Upgrade"):
        read_provenance(tmp_path / "provenance.json")
