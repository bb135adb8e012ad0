"""Where a run keeps its files. The rules spell out the same paths."""

from dataclasses import dataclass
from pathlib import Path

RUN_FORMAT_VERSION = 2  # format 1 had no evidence.parquet, and one chain of each topic model
RECORD_FILES = {
    "scores": "scores.csv",
    "costs": "costs.csv",
    "surfaces": "surfaces.parquet",
    "predictions": "predictions.parquet",
    "evidence": "evidence.parquet",
}
# Predictions are bulky and name documents, so they stay with their jobs.
JOINED_RECORDS = [name for name in RECORD_FILES if name != "predictions"]
VERDICT_FILES = ("claims.csv", "readings.csv")


@dataclass(frozen=True)
class RunFolder:
    path: Path

    def log(self, job: str) -> Path:
        return self.path / "logs" / f"{job}.log"

    def benchmark(self, job: str) -> Path:
        return self.path / "benchmarks" / f"{job}.tsv"

    def receipt(self, source: str) -> Path:
        return self.path / "sources" / f"{source}.json"

    def corpus(self, name: str) -> Path:
        return self.path / "cache" / "corpora" / f"{name}.npz"

    def corpus_summary(self, name: str) -> Path:
        return self.path / "datasets" / f"{name}.json"

    def fit(self, key: str) -> Path:
        return self.path / "cache" / "topics" / f"{key}.npz"

    def fit_summary(self, key: str) -> Path:
        return self.path / "topics" / f"{key}.json"

    def evaluation(self, key: str) -> Path:
        return self.path / "evaluations" / key

    def kept_fits(self, key: str) -> Path:
        return self.path / "cache" / "fits" / key
