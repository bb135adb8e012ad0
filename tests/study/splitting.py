from topic_kernels.study.splits import check_sizes, make_split


def make_splits(task, sampling, seed):
    """Every split of a protocol, as a run's jobs make them."""
    check_sizes(task, sampling)
    for size in sampling.train:
        for number in range(sampling.splits):
            yield make_split(task, sampling, size, number, seed)
