from topic_kernels.files import read_json, write_json
from topic_kernels.report.provenance import provenance
from topic_kernels.report.reference import store


def test_the_reference_keeps_the_evidence_and_every_summarised_chain(tmp_path):
    run, reference = tmp_path / "run", tmp_path / "reference"
    kept = ["lda", "lda.chain1", "hdp.1a2b3c-0"]
    files = {name: str(run / "topics" / "d" / f"{name}.json") for name in [*kept, "hdp.1a2b3c-1"]}
    for seed, path in enumerate(files.values()):
        write_json(path, {"seed": seed})
    results = {
        "dataset_files": {},
        "topic_files": {"d/lda": files["lda"], "d/hdp": files["hdp.1a2b3c-0"]},
        "later_chain_files": {"d/lda": [files["lda.chain1"]]},
    }
    write_json(run / "provenance.json", provenance({"results": str(run), "seed": 9}, results, []))
    (run / "evidence.parquet").touch()
    store(run, reference)
    assert {path.stem for path in reference.glob("topics/d/*")} == set(kept)
    assert (reference / "evidence.parquet").is_file()
    assert read_json(reference / "provenance.json")["format_version"] == 2
