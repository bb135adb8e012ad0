"""MATLAB's MAT files, parsed in a process of their own.

On a damaged file SciPy's parser reads memory that is not its own. Whether that raises an error or
ends the interpreter differs from one process to the next, so no trial can show a file to be safe.
"""

import io
import math
import os
import pickle
import subprocess
import sys
from typing import Any

from scipy.io import loadmat, whosmat

from topic_kernels.errors import InputError


def load_mat(name: str, content: bytes, most: int) -> tuple[int, dict[str, Any]]:
    """How many cells the file has and, unless that is over `most`, its variables by name."""
    if content.startswith((b"MATLAB 7.3", b"\x89HDF", b"# Created by Octave")):
        raise InputError(f"{name} is in MATLAB's HDF5 format or Octave's own. Save it with -v7.")
    parser = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((content, most)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if parser.returncode:
        raise ValueError("its variables cannot be parsed")
    answer = pickle.loads(parser.stdout)  # written by `_answer`, not taken from the file
    if isinstance(answer, Exception):
        raise answer
    return answer


def _answer(content: bytes, most: int) -> tuple[int, dict[str, Any]] | Exception:
    try:
        listing = whosmat(io.BytesIO(content))
        cells = sum(math.prod(shape) for _, shape, kind in listing if kind != "sparse")
        variables = loadmat(io.BytesIO(content), spmatrix=False) if cells <= most else {}
    except Exception as error:
        return error
    return cells, {key: value for key, value in variables.items() if not key.startswith("__")}


if __name__ == "__main__":
    pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
