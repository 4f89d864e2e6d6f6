import csv
import io
from collections import Counter
from itertools import groupby

import pytest
from openpyxl import load_workbook
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from bengali_kg import UserError
from bengali_kg.editing.edits import Edit, Kind
from bengali_kg.review.batch import _varied
from bengali_kg.review.proposals import Proposal
from bengali_kg.review.sheets import read_sheet
from bengali_kg.review.writing import write_sheet
from tests.helpers import query

VERDICTS = "SELECT head_id, tail_id, verdict, note, flag FROM decisions ORDER BY ALL"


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
    capped, whole = (Counter(row["tail_id"] for row in sheet(f"--limit={limit}")) for limit in (60, 9999))
    assert max(capped.values()) == 3 < max(whole.values())


def test_a_head_is_never_shown_without_its_better_candidates():
    links = [(1, 9), (2, 9), (3, 9), (4, 9), (1, 8), (4, 8)]  # the best first. A tail may come three times
    found = [Proposal(Edit(Kind.ADD_LINK, head, "hypernymy", tail), "") for head, tail in links]
    shown = [(own.edit.synset_id, own.edit.tail_id) for own in _varied(found, limit=10)]
    assert shown == [(1, 9), (1, 8), (2, 9), (3, 9)]


def test_choosing_a_batch(sheet):
    assert {row["relation"] for row in sheet("--relation=attributes")} == {"attributes"}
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
    assert [row.cells["head_words"] for row in read_sheet(path).rows] == texts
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
    said = command("review", "import", path, "--reviewer=a")
    assert all(part in said for part in ("2 are new", "Rows without a verdict: 1.", "the column Mine"))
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
        ("a.csv", b"head_id,relation,tail_id,verdict\n900044,hypernymy,900040,?", "Row 2.*not UTF-8"),
        ("a.csv", b"head_id,relation,tail_id,verdict,note\n900044,hypernymy,900040,y,??? ???", "Row 2.*not UTF-8"),
        ("a.csv", "link,head_id,relation,tail_id,verdict,note,লক্ষ্য\n,1,r,2,n,,3".encode(), "no column better_t.*লক্ষ্য"),
        ("a.xlsx", b"not a workbook", "not a whole .xlsx"),
        ("a.ods", b"", ".xlsx, a .csv or a .tsv"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(command, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=cause):
        command("review", "import", tmp_path / name, "--reviewer=a")


def test_a_tsv_goes_out_and_comes_back(command, complete, tmp_path):
    command("review", "export", path := tmp_path / "batch.tsv", "--limit=1")
    path.write_text(path.read_text("utf-8").replace("\t\t\t\t", "\tyes\t\t\t", 1), "utf-8")
    command("review", "import", path, "--reviewer=a")
    assert query(complete, "SELECT verdict FROM decisions") == [("accept",)]


@pytest.fixture
def filled_in(command, tmp_path):
    """Imports a sheet of six rows, accepted and rejected in turn, after something was done to it."""
    command("review", "export", path := tmp_path / "batch.xlsx", "--limit=6", "--relation=hypernymy")

    def run(alter):
        book = load_workbook(path)
        for row in range(2, 8):
            book.active[f"B{row}"] = ["accept", "reject"][row % 2]
        alter(book, book.active)
        book.save(path)
        return command("review", "import", path, "--reviewer=a")

    return run


def rename_columns(book, page):
    page["C1"], page["D1"], page["C3"], page["D2"] = "better target id", "note (মন্তব্য)", 900002, "ভালো"


def merge_verdicts(book, page):
    page.merge_cells("B3:B4")


def colour_the_last_row(book, page):
    page["T1048576"].fill = PatternFill("solid", fgColor="FFFF00")


def sort_the_header_down(book, page):
    page.move_range("A1:T1", rows=7)


def write_elsewhere(book, page):
    page["W3"], page["B2"].comment, book.create_sheet("remarks")["A1"] = "see", Comment("why", "a"), "All done"


@pytest.mark.parametrize(
    ("alter", "counts", "said"),
    [
        (rename_columns, (4, 3, 1), []),
        (merge_verdicts, (2, 4, 0), []),
        (colour_the_last_row, (3, 3, 0), []),
        (sort_the_header_down, (3, 3, 0), []),
        (write_elsewhere, (3, 3, 0), ["comments on cells", "column number 23", "the sheet remarks"]),
    ],
)
def test_what_was_typed_is_read_or_named(filled_in, complete, alter, counts, said):
    output = filled_in(alter)
    assert all(part in output for part in said)
    assert ("Not imported" in output) == bool(said)
    sql = "SELECT count_if(verdict = 'accept'), count_if(verdict = 'reject'), count(note) FROM decisions"
    assert query(complete, sql) == [counts]


def sort_four_columns(book, page):
    for first, last in zip(page["A2:D2"][0], page["A7:D7"][0], strict=True):
        first.value, last.value = last.value, first.value


def go_on_in_a_second_sheet(book, page):
    book.create_sheet("more").append([cell.value for cell in page[7]])
    page.delete_rows(7)


def stray_far(book, page):
    page["XFD1048576"] = "x"


@pytest.mark.parametrize(
    ("alter", "cause"),
    [
        (sort_four_columns, "Row 2: link says.*sorted"),
        (go_on_in_a_second_sheet, "sheet more has rows with ids, but no header"),
        (stray_far, "row 1,048,576 and column XFD"),
    ],
)
def test_a_sheet_that_would_be_misread_is_refused(filled_in, complete, alter, cause):
    with pytest.raises(UserError, match=cause):
        filled_in(alter)
    assert not query(complete, "FROM decision_log")
