"""Runs jobs of the workflow: python -m topic_kernels.study.stages RUN_FOLDER STAGE/KEY..."""

import sys
from importlib import import_module
from pathlib import Path

from topic_kernels import startup, storage
from topic_kernels.study.folder import RunFolder
from topic_kernels.study.logs import logged

_NEED_LITTLE_OF_SCIKIT_LEARN = ("corpus", "topics")


def main(folder: RunFolder, names: list[str]) -> None:
    for name in names:
        stage = name.partition("/")[0]
        with logged(folder.log(name), progress=stage == "download"):
            if stage in _NEED_LITTLE_OF_SCIKIT_LEARN:
                startup.import_scikit_learn()
            module = import_module(f"topic_kernels.study.stages.{stage}")  # which defines its job
            if addresses := storage.load(folder.jobs, "plan", part="register"):
                for address in addresses:
                    import_module("topic_kernels.plugins").register(address)
            module.run(storage.load(folder.jobs, "plan", part=name), folder)


startup.collect_garbage_rarely()
main(RunFolder(Path(sys.argv[1])), sys.argv[2:])
