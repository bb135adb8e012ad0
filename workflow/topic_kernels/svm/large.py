"""The choice of a solver for an SVM whose Gram matrix is not computed."""

from topic_kernels.arrays import Floats
from topic_kernels.kernels.base import Params
from topic_kernels.kernels.training import Training
from topic_kernels.svm.approximate import choose_landmarks, fit_approximate
from topic_kernels.svm.machine import Machine, Multiclass
from topic_kernels.svm.working_set import fit_on_support

# An exact fit may take this many times the kernel values of an approximate one, which spends most
# of its time on linear algebra instead. Both therefore grow linearly with the rows.
EXACT_ALLOWANCE = 4


def fit_large(
    training: Training,
    params: Params,
    *,
    C: float,
    class_weights: Floats,
    multiclass: Multiclass,
    max_iter: int | None,
    landmarks: int | None,
) -> tuple[Machine, bool]:
    """The machine, and whether it is approximate.

    It is exact if few rows are support vectors, unless the user asked for landmarks.
    """
    kernel, rows, codes = training.kernel, training.rows, training.codes
    memory_bytes, seed = training.memory_bytes, training.seed
    if training.over_budget and landmarks is None and kernel.definite:
        usual = choose_landmarks(len(codes), training.dimension, memory_bytes)
        machine = fit_on_support(
            kernel,
            rows,
            codes,
            params,
            C=C,
            multiclass=multiclass,
            class_weights=class_weights,
            max_iter=max_iter,
            memory_bytes=memory_bytes,
            allowance=EXACT_ALLOWANCE * usual * len(codes),
            seed=seed,
        )
        if machine is not None:
            return machine, False
    training.warn_of_approximation(stacklevel=4)
    machine = fit_approximate(
        kernel,
        rows,
        codes,
        params,
        C=C,
        class_weights=class_weights,
        landmarks=landmarks,
        memory_bytes=memory_bytes,
        seed=seed,
    )
    return machine, True
