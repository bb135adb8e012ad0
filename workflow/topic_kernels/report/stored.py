"""What a finished run's folder offers for redrawing. The rules import this, so it stays light."""

from pathlib import Path
from typing import Any

from topic_kernels.errors import InputError
from topic_kernels.files import read_json
from topic_kernels.report.provenance import RUN_FORMAT_VERSION

# Kinds of table and figure that read predictions, which a stored run does not keep.
NEED_PREDICTIONS = ("per-class", "confusion")


def read_provenance(path: str | Path) -> dict[str, Any]:
    try:
        record = read_json(path)
        newer = record["format_version"] > RUN_FORMAT_VERSION
    except (OSError, ValueError, LookupError, TypeError):
        raise InputError(f"{path} is missing or damaged. Name a finished run's folder.") from None
    if newer:
        raise InputError(
            f"{path} has format {record['format_version']}, and this version of topic-kernels "
            f"reads up to {RUN_FORMAT_VERSION}. Upgrade topic-kernels."
        )
    return record
