import io
import tarfile
import zipfile

import pytest

from bengali_kg.base.errors import UserError
from bengali_kg.wordnet import archives, release
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import SAMPLE
from tests.helpers import pack

KINDS = pytest.mark.parametrize("kind", ["gztar", "zip"])


@KINDS
def test_an_archive_reads_like_its_folder(sample_copy, kind):
    assert read_release(pack(sample_copy, kind), "bengali") == read_release(SAMPLE, "bengali")


def test_a_link_is_followed_within_the_archive_and_never_out_of_it(sample_copy, tmp_path):
    linked = sample_copy / "synset_relations/hyponymy.noun"
    linked.rename(sample_copy / "elsewhere")
    linked.symlink_to("../elsewhere")
    assert read_release(pack(sample_copy), "bengali") == read_release(SAMPLE, "bengali")
    linked.unlink()
    linked.symlink_to((sample_copy / "elsewhere").rename(tmp_path / "private"))
    with pytest.raises(UserError, match="damaged"):
        read_release(pack(sample_copy), "bengali")


@KINDS
def test_no_name_in_an_archive_writes_a_file(tmp_path, monkeypatch, kind):
    (folder := tmp_path / "in/here").mkdir(parents=True)
    monkeypatch.chdir(folder)
    names = ["../synsets/all.bengali", "../../escaped", str(tmp_path / "absolute")]
    with zipfile.ZipFile("a", "w") if kind == "zip" else tarfile.open("a", "w:gz") as archive:
        for name in names:
            archive.writestr(name, "") if kind == "zip" else archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    assert read_release(folder / "a", "bengali").files == {"synsets/all.bengali": b""}
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [folder / "a"]


@KINDS
@pytest.mark.parametrize("damage", ["half", "head only", "end", "one byte"])
def test_a_damaged_archive_is_refused(sample_copy, kind, damage):
    archive = pack(sample_copy, kind)
    whole = archive.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    archive.write_bytes({"half": whole[:middle], "head only": whole[:20], "end": whole[:-4]}.get(damage, flipped))
    with pytest.raises(UserError, match=archive.name):
        read_release(archive, "bengali")


def test_a_huge_member_is_refused_by_its_header_alone(tmp_path):
    entry = tarfile.TarInfo("iwn_data/ontology/unread")
    entry.size = archives.MAX_UNPACKED
    (tmp_path / "a.tar").write_bytes(entry.tobuf())
    with pytest.raises(UserError, match="unpacks to over the limit"):
        read_release(tmp_path / "a.tar", "bengali")


@KINDS
@pytest.mark.parametrize(
    "limit", [(archives, "MAX_UNPACKED"), (archives, "MAX_ENTRIES"), (release, "MAX_BYTES"), (release, "MAX_LINES")]
)
def test_each_limit_holds(sample_copy, monkeypatch, kind, limit):
    monkeypatch.setattr(*limit, 10)
    with pytest.raises(UserError, match="over the limit"):
        read_release(pack(sample_copy, kind), "bengali")
