"""The format is independent of the classes' attributes, and older formats still open."""

import json
import re
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

from tests.storage import make_fixtures  # noqa: F401  (it defines a user's storable topic model)
from topic_kernels import LDA, Kernel, KernelSVC, storage
from topic_kernels.errors import InputError
from topic_kernels.kernels.registry import get_kernel
from topic_kernels.storage.classes import HOMES, declaration_named
from topic_kernels.study.config import PROJECT

FORMAT1 = Path(__file__).parent / "format1"
ESTIMATORS = [path for path in sorted(FORMAT1.parent.glob("*/*.npz")) if path.stem != "unfitted"]


def header(path):
    with np.load(path) as arrays:
        return json.loads(arrays["header"].tobytes())


@pytest.mark.parametrize("path", ESTIMATORS, ids=lambda path: f"{path.parent.name}-{path.stem}")
@pytest.mark.slow
def test_an_older_estimator_answers_alike_and_again_once_saved_anew(path, tmp_path):
    old, rows, expected = storage.load(path, "estimator")
    storage.save(tmp_path / "new", "estimator", old)
    new = storage.load(tmp_path / "new", "estimator")
    assert header(path)["format_version"] == int(path.parent.name.removeprefix("format"))
    assert header(tmp_path / "new")["format_version"] == storage.FORMAT_VERSION
    assert vars(new).keys() == vars(old).keys() >= header(path)["value"][0].get("state", {}).keys()
    for model in (old, new):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            ways = ("decision_function", "transform", "predict_proba")
            answer = next(getattr(model, way) for way in ways if hasattr(model, way))
            assert answer(rows) == pytest.approx(expected, abs=1e-5)


def test_an_unfitted_estimator_of_format_1_keeps_its_settings():
    model, _, _ = storage.load(FORMAT1 / "unfitted.npz", "estimator")
    assert (model.kernel, model.cv, hasattr(model, "classes_")) == ("rbf", 4, False)


@pytest.mark.slow
def test_loading_needs_no_import_but_that_of_a_users_own_class():
    probe = (
        "import sys; from topic_kernels.storage import load\n"
        "print(type(load(sys.argv[1], 'estimator')[0]).__name__); load(sys.argv[2], 'estimator')"
    )
    files = [FORMAT1 / "svc-fisher.npz", FORMAT1 / "own.npz"]
    done = subprocess.run([sys.executable, "-c", probe, *files], capture_output=True, text=True)
    assert done.stdout == "KernelSVC\n"
    assert re.search(r"own\.npz: .*'FirstWords'.*import it first", done.stderr)


def test_a_file_outlives_the_renaming_of_an_attribute(tmp_path):
    @storage.storable(size="_size")
    class Box:
        pass

    box = Box()
    box._size, box.scratch = 3, print
    storage.save(tmp_path / "box", "estimator", box)

    @storage.storable(size="volume_")
    class Box:
        pass

    assert vars(storage.load(tmp_path / "box", "estimator")) == {"volume_": 3}

    @storage.storable("colour")
    class Box:
        pass

    with pytest.raises(InputError, match=r"has a field 'size'.* Upgrade topic-kernels"):
        storage.load(tmp_path / "box", "estimator")


def test_a_users_bare_subclass_stores_all_its_attributes(tmp_path):
    @storage.storable
    class Annotated(LDA):
        pass

    model = Annotated(2, sweeps=5).fit([[3, 0], [0, 3]])
    model.remark = "mine"
    storage.save(tmp_path / "own", "estimator", model)
    assert vars(storage.load(tmp_path / "own", "estimator")).keys() == vars(model).keys()


@pytest.mark.parametrize("decorator", [storage.storable, storage.storable("size")])
@pytest.mark.parametrize("name", ["LDA", "HLDA"])
def test_a_class_that_takes_one_of_our_names_is_refused(decorator, name):
    with pytest.raises(InputError, match=f"{name} in .* another name"):
        decorator(type(name, (), {}))
    assert type(storage.load(FORMAT1 / "lda.npz", "estimator")[0]) is LDA


def test_a_kernel_is_stored_by_name_and_never_as_code(tmp_path):
    storage.save(tmp_path / "svm", "estimator", KernelSVC(get_kernel("rbf")))
    assert storage.load(tmp_path / "svm", "estimator").kernel == "rbf"
    for kernel in (np.dot, Kernel("rbf", pairwise=np.dot)):
        with pytest.raises(InputError, match="register_kernel"):
            storage.save(tmp_path / "other", "estimator", KernelSVC(kernel))
    assert not (tmp_path / "other").exists()


def test_the_manual_lists_every_stored_class_and_field():
    page = (PROJECT / "docs" / "model-format.md").read_text()
    rows = [line.split("|")[1:3] for line in page.splitlines() if line.startswith("| `")]
    listed = {name: fields for names, fields in rows for name in re.findall(r"`(\w+)`", names)}
    for name in (name for names in HOMES.values() for name in names):
        fields = set(declaration_named(name).attributes) - {"n_features_in", "feature_names_in"}
        assert set(re.findall(r"`(\w+)`", listed[name])) == fields, name


def test_every_storable_class_of_the_package_can_be_found():
    sources = (PROJECT / "workflow" / "topic_kernels").rglob("*.py")
    declared = r"^@storable\((?:.|\n)*?^class (\w+)"
    found = {name for path in sources for name in re.findall(declared, path.read_text(), re.M)}
    assert found == {name for names in HOMES.values() for name in names}
