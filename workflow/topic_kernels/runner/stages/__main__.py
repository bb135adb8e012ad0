"""A worker: runs the jobs that arrive on standard input, until one fails or the input ends."""

import os
import pickle
import sys
from importlib import import_module

from topic_kernels import plugins
from topic_kernels.runner.workers import logged


def main() -> None:
    # What the jobs print goes to their logs, so the answers need a descriptor of their own.
    with os.fdopen(os.dup(1), "wb", buffering=0) as answers, os.fdopen(0, "rb") as jobs:
        while jobs.peek():
            name, arguments, folder, addresses = pickle.load(jobs)
            stage = name.partition("/")[0]
            with logged(folder.log(name), progress=stage == "download"):
                for address in addresses:
                    plugins.register(address)
                import_module(f"topic_kernels.runner.stages.{stage}").run(folder, *arguments)
            answers.write(b"finished\n")


try:
    main()
except (KeyboardInterrupt, BrokenPipeError):  # the run was stopped between two jobs
    sys.exit(1)
