"""Score one run of an experiment."""

from functools import cache

from topic_kernels import storage
from topic_kernels.study.corpora import open_corpus
from topic_kernels.study.evaluation import evaluate
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.outcomes import EarlierFits, Records
from topic_kernels.study.runs import EvaluationJob
from topic_kernels.utils.files import read_json


def run(folder: RunFolder, job: EvaluationJob, code: list[str]) -> None:
    earlier = EarlierFits(folder, job, code)
    records = evaluate(
        job,
        open_corpus(folder.corpus(job.corpus)),
        open_fit=lambda key: storage.load(folder.fit(key), "topic model"),
        open_records=lambda key: Records.read(folder.evaluation(key)),
        earlier=earlier.outcome,
        seconds_of_fit=cache(lambda key: read_json(folder.fit_summary(key))["seconds"]),
    )
    records.write(folder.evaluation(job.key))
    earlier.keep()
