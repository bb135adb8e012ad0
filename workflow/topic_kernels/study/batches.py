"""Deals the jobs of a small study into a few processes, as starting one costs more than a job."""

from collections.abc import Hashable, Iterable

from topic_kernels.study.plan import Plan


def topic_batches(plan: Plan) -> list[list[str]]:
    return _dealt(plan, ((key, key, 1) for key in plan.topics))


def evaluation_batches(plan: Plan) -> list[list[str]]:
    """A job that borrows fits stays behind its lenders, which have the same data and features."""
    return _dealt(
        plan,
        (
            (key, key if run.job_per_split else (run.dataset, run.features), job.count_fits())
            for key, job in plan.evaluations.items()
            for run in [job.run]
        ),
    )


def _dealt(plan: Plan, jobs: Iterable[tuple[str, Hashable, int]]) -> list[list[str]]:
    """From each job's key, group and size. Each group joins the batch with the least work."""
    groups: dict[Hashable, dict[str, int]] = {}
    for key, group, size in jobs:
        groups.setdefault(group, {})[key] = size
    batches: list[dict[str, int]] = [{} for _ in range(plan.config.batches or 0)]
    for sizes in groups.values() if batches else ():
        min(batches, key=lambda batch: sum(batch.values())).update(sizes)
    return [list(batch) for batch in batches if batch]
