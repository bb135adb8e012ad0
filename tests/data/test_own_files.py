import pytest

from topic_kernels.data.own_files import fingerprints

ROLES = ("texts", "labels", "vocabulary", "stop")


@pytest.mark.parametrize("edited", ROLES)
def test_inputs_that_share_a_name_each_count(tmp_path, edited):
    paths = {role: tmp_path / role / "train.txt" for role in ROLES}
    for path in paths.values():
        path.parent.mkdir()
        path.write_text("one\n")
    entry = {
        "path": str(paths["texts"]),
        "options": {role: str(paths[role]) for role in ("labels", "vocabulary")},
        "text": {"stop_words": str(paths["stop"])},
    }
    before = fingerprints(entry)
    paths[edited].write_text("two\n")
    assert fingerprints(entry) != before


def test_a_folder_changes_when_a_document_moves_to_another_class(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
    (tmp_path / "a" / "1.txt").write_text("words")
    entry = {"path": str(tmp_path), "options": {}, "text": {"stop_words": "english"}}
    before = fingerprints(entry)
    (tmp_path / "a" / "1.txt").rename(tmp_path / "b" / "1.txt")
    assert fingerprints(entry) != before
