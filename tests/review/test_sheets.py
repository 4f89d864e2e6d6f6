import csv
import io
from collections import Counter
from itertools import groupby

import pytest
from openpyxl import load_workbook

from bengali_kg import UserError
from bengali_kg.review.sheets import read_sheet, write_sheet
from tests.helpers import query

VERDICTS = "SELECT head_id, tail_id, verdict, note, flag FROM decisions ORDER BY ALL"


@pytest.fixture
def sheet(command, tmp_path):
    def export(*options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        command("review", "export", path, *options)
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    return export


def test_a_row_can_be_judged_alone(sheet):
    row = next(row for row in sheet() if (row["head_id"], row["tail_id"]) == ("900044", "900040"))
    assert " is a kind of মাছ" in row["link"]
    assert row["tail_hypernyms"].endswith("সত্তা (900000)")
    assert row["data"] == "model-written sample"
    assert all(
        row[name] for name in ("evidence", "head_pos", "head_words", "head_gloss", "tail_gloss", "tail_children")
    )


def test_the_most_confident_come_first_by_head(sheet, complete):
    rows = sheet("--limit=60")
    heads = [head for head, _ in groupby(row["head_id"] for row in rows)]
    assert len(rows) == 60
    assert len(heads) == len(set(heads))
    assert float(rows[0]["confidence"]) == round(query(complete, "SELECT max(confidence) FROM suggestions")[0][0], 3)


def test_no_target_floods_a_sheet(sheet):
    capped, whole = (Counter(row["tail_id"] for row in sheet("--pos=verb", f"--limit={limit}")) for limit in (60, 9999))
    assert max(capped.values()) == 3 < max(whole.values())


def test_a_head_is_never_shown_without_its_better_candidates(sheet, complete):
    shown = {
        (int(row["head_id"]), int(row["tail_id"])) for row in sheet("--pos=verb", "--relation=hypernymy", "--limit=60")
    }
    for head in {head for head, _ in shown}:
        ranked = query(
            complete,
            "SELECT head_id, tail_id FROM suggestions WHERE (head_id, relation) = (?, 'hypernymy') ORDER BY rank",
            head,
        )
        assert [link in shown for link in ranked] == sorted((link in shown for link in ranked), reverse=True)


def test_choosing_a_batch(sheet):
    assert {row["relation"] for row in sheet("--relation=modifies_noun")} == {"modifies_noun"}
    assert {row["head_pos"] for row in sheet("--pos=verb")} == {"verb"}
    assert all("মাছ" in row["head_hypernyms"] + row["tail_hypernyms"] + row["link"] for row in sheet("--under=মাছ"))
    parts = [{row["head_id"] for row in sheet(f"--part={part}/3", "--limit=9999")} for part in (1, 2, 3)]
    assert sorted(head for part in parts for head in part) == sorted({row["head_id"] for row in sheet("--limit=9999")})


@pytest.mark.parametrize(
    ("option", "cause"), [("--part=4/3", "1/3"), ("--under=মাচ", "no word"), ("--relation=x", "hypernymy")]
)
def test_a_bad_batch_is_named(sheet, option, cause):
    with pytest.raises(UserError, match=cause):
        sheet(option)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_text_stays_text_and_no_sheet_is_overwritten(tmp_path, suffix):
    path, texts = tmp_path / f"sheet.{suffix}", ["=1+1", "-ই", "@x", "+1", "'=2", 'a,"b";\nc']
    rows = [{"verdict": None, "head_id": 1, "relation": "r", "tail_id": 2, "head_words": text} for text in texts]
    write_sheet(path, rows)
    assert [row.cells["head_words"] for row in read_sheet(path)] == texts
    if suffix == "xlsx":
        assert {cell.data_type for cell in load_workbook(path).active["E"]} == {"s"}
    else:
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        assert not any(row[4][0] in "=-@+" for row in csv.reader(io.StringIO(path.read_text("utf-8-sig"))))
    with pytest.raises(UserError, match="exists"):
        write_sheet(path, rows)


def test_an_xlsx_has_a_drop_down_and_comes_back_rearranged(command, complete, tmp_path):
    command("review", "export", path := tmp_path / "batch.xlsx")
    book = load_workbook(path)
    [choices] = book.active.data_validations.dataValidation
    assert (choices.formula1, "B2" in choices) == ('"accept,reject,unsure,is a root"', True)
    book.active["B2"], book.active["D2"], head = "accept", "ঠিক আছে", book.active["G2"].value
    book.active.insert_rows(1, 2)
    book.active.insert_cols(1)
    book.active["A1"] = "My review"
    book.create_sheet("remarks", 0)
    book.save(path)
    command("review", "import", path, "--reviewer=a")
    assert [(row[0], *row[2:]) for row in query(complete, VERDICTS)] == [(head, "accept", "ঠিক আছে", None)]


@pytest.mark.parametrize(
    ("separator", "title", "yes", "no"),
    [(",", "", "accept", "reject"), (";", "\ufeffMy review, January\r\n\r\n", "Yes", "N"), ("\t", "", " হ্যাঁ", "না")],
)
def test_a_csv_comes_back_as_people_save_it(sheet, command, complete, tmp_path, separator, title, yes, no):
    first, *_, last = rows = sheet()
    expected = sorted(
        (int(row["head_id"]), int(row["tail_id"]), verdict, None, None)
        for row, verdict in [(first, "accept"), (last, "reject")]
    )
    first.update(verdict=yes, head_id=first["head_id"] + ".0")
    last.update(verdict=no, tail_id=last["tail_id"] + ",0")
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(
        [["Mine", *(name.replace("_", " ").title() for name in reversed(first))], []]
        + [["x", *reversed(row.values())] for row in (last, rows[1], first)]
    )
    (path := tmp_path / "saved.CSV").write_bytes((title + text.getvalue()).encode())
    assert "2 are new" in command("review", "import", path, "--reviewer=a")
    log = (complete / "history/decisions.jsonl").read_bytes()
    assert "0 are new" in command("review", "import", path, "--reviewer= A")
    assert (complete / "history/decisions.jsonl").read_bytes() == log
    assert query(complete, VERDICTS) == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"900044,hypernymy,900040,y\n", "no header row"),
        ("a.csv", b"head_id,relation,tail_id,opinion\n", "without the column verdict"),
        ("a.csv", b'head_id,relation,tail_id,verdict,note\n1,r,2,y,"see\n1,r,3,y', "Row 2.*unclosed quote"),
        ("a.csv", "head_id,relation,tail_id,verdict\n".encode("utf-16"), "not UTF-8"),
        ("a.csv", b"head_id,relation,tail_id,verdict,Verdict\n", "verdict twice"),
        ("a.csv", b"head_id,relation,tail_id,verdict,head_words\n900044,hypernymy,900040,y,?????", "Row 2.*UTF-8"),
        ("a.csv", "head_id,relation,tail_id,verdict,head_words\n900044,hypernymy,900040,y,গরু".encode(), "mixed up"),
        ("a.xlsx", b"not a workbook", "not a whole .xlsx"),
        ("a.ods", b"", ".xlsx or a .csv"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(command, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=cause):
        command("review", "import", tmp_path / name, "--reviewer=a")
