import shutil

import pytest

from bengali_kg.warehouse import code


@pytest.mark.parametrize(
    ("file", "addition", "changes"),
    [
        ("embedding/training.py", "x = 1", True),
        ("embedding/graph.py", "x = 1", True),
        ("embedding/training.py", "# a comment", False),
        ("embedding/ranking.py", "x = 1", False),
        ("recipes.py", "x = 1", False),
    ],
)
def test_the_version_follows_the_code_that_is_imported(tmp_path, monkeypatch, file, addition, changes):
    before = code.code_version("bengali_kg.embedding.training")
    path = shutil.copytree(code.ROOT / "bengali_kg", tmp_path / "bengali_kg") / file
    path.write_bytes(path.read_bytes() + addition.encode())
    monkeypatch.setattr(code, "ROOT", tmp_path)
    monkeypatch.setattr(code, "_inspect", code._inspect.__wrapped__)
    assert (code.code_version("bengali_kg.embedding.training") != before) == changes
