"""Snakemake in a process of its own, forked from one that has imported the outside libraries.

Importing them is most of a short run. The project's own code is not imported here, so each run
loads it afresh, from the copy beside its Snakefile.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

_FORKS = multiprocessing.get_context("forkserver")
_LIBRARIES = ["snakemake.cli", "snakemake.persistence", "sklearn.model_selection", "sklearn.svm"]
_LIBRARIES += ["pandas", "pyarrow.parquet", "numba", "pydantic", "openpyxl", "requests", "pytest"]
_FORKS.set_forkserver_preload(_LIBRARIES)


def run_snakemake(folder, arguments):
    """Its exit status, and all that it printed."""
    with NamedTemporaryFile() as printed:
        given = (str(folder), arguments, dict(os.environ), printed.name)
        process = _FORKS.Process(target=_main, args=given)
        process.start()
        process.join()
        return process.exitcode, Path(printed.name).read_text(encoding="utf-8")


def _main(folder, arguments, environment, printed):
    from snakemake.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    stream = os.open(printed, os.O_WRONLY | os.O_APPEND)
    for descriptor in (1, 2):
        os.dup2(stream, descriptor)
    sys.argv = ["snakemake", *arguments]
    main(arguments)
