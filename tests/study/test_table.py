import csv
import gzip
import io
import json
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mh_pipeline.errors import InputError
from mh_pipeline.study import files
from mh_pipeline.study.table import read_table

COLUMNS = ("item", "prompt")
CLEAN = 'item,prompt\n007,"Sad, José"\nNA,None\n4.10,"two\nlines"\n'
EXPECTED = {"item": ["007", "NA", "4.10"], "prompt": ["Sad, José", "None", "two\nlines"]}
ROWS = list(zip(*EXPECTED.values(), strict=True))


def as_text(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows([COLUMNS, *rows])
    return out.getvalue()


def as_workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def as_parquet(rows):
    pq.write_table(pa.Table.from_pylist(as_records(rows)), out := io.BytesIO())
    return out.getvalue()


def as_records(rows):
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def read(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, required=COLUMNS)


SAVED = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": as_text(ROWS, delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "Mac line ends": CLEAN.replace("\n", "\r"),
    "stated separator": "sep=;\r\n" + as_text(ROWS, delimiter=";"),
    "titles": "Study of sleep,\nExported in May\n\n" + CLEAN,
    "blank rows and a repeated header": CLEAN.replace("\nNA,", "\n,\n\nitem,prompt\nNA,") + "\n\n",
    "case and spaces": CLEAN.replace("item,prompt", " Item , PROMPT ").replace("NA,None", " NA , None "),
    "pandas index": ',item,prompt\n0,007,"Sad, José"\n1,NA,None\n2,4.10,"two\nlines"\n',
    "R row names": '"item","prompt"\n"1","007","Sad, José"\n"2","NA","None"\n"3","4.10","two\nlines"\n',
    "Excel's guard of zeros": CLEAN.replace("007", '"=""007"""'),
    "gzip": gzip.compress(CLEAN.encode()),
    "pandas JSON by column": json.dumps({name: dict(enumerate(cells)) for name, cells in EXPECTED.items()}),
    "pandas JSON split": json.dumps({"columns": COLUMNS, "index": [0, 1, 2], "data": ROWS}),
    "JSON with a number for an id": json.dumps(as_records(ROWS)).replace('"4.10"', "4.10"),
    "workbook with notes": as_workbook({"Notes": [["Read me"], ["x"]], "Data": [["Title"], [], COLUMNS, *ROWS]}),
    "Parquet": as_parquet(ROWS),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, way):
    assert read(tmp_path, SAVED[way]).columns == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "I can’t – it’s too much…"),
        ("mac_roman", "Je suis épuisée, très épuisée"),
        ("cp1251", "Я не могу спать уже несколько недель, и мне кажется, что за мной всё время следят соседи."),
        ("shift_jis", "最近よく眠れません。誰かにずっと見られているような気がして、とても不安です。"),
    ],
)
def test_an_older_encoding_is_read_with_a_warning(tmp_path, encoding, text):
    table = read(tmp_path, as_text([("a", text)]).encode(encoding))
    assert table.columns["prompt"] == [text]
    assert "is not UTF-8" in table.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "mac_roman"])
def test_one_curly_quote_far_down_a_long_file_is_read_rightly(tmp_path, encoding):
    rows = [(f"q{n}", "I have not slept for days.") for n in range(9_000)]
    last = "I don’t know what to do, and I can’t tell my family."
    assert read(tmp_path, as_text([*rows, ("z", last)]).encode(encoding)).columns["prompt"][-1] == last


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert files.decode(Path("any.csv"), f"a,{text}.".encode()) == (f"a,{text}.", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("item,prompt\r\na,I cannot\0 sleep.\r\nb,x\r\n", "line 2: a zero byte"),
        ("item,prompt\r\na,I cannot\0 sleep.\r\nb,xy\r\n", "line 2: a zero byte"),
        ("item,promt\na,b\n", "no column 'prompt'.*Is it 'promt'"),
        ('item,prompt\na,fine\nb,"open\nc,swallowed\n', "row 3: a double quote is not closed"),
        ("item,prompt\na,fine\nb,one, two\n", "row 3: 3 cells"),
        ("item,prompt,Prompt\na,b,c\n", "two columns for 'prompt'"),
        ("item,prompt\na,é é\n".encode() + b"b,\xe9\n", "line 3: the text is damaged"),
        ("item,prompt\na,I can’t – it’s bad\n".encode() + "b,I can’t\n".encode("cp1252"), "line 3: .* is mixed"),
        ('{"item": "a", "prompt": "b"}\n{"item": "c", "prompt"\n', "not valid JSON"),
        ('[{"item": "a", "item": "b", "prompt": "c"}]', "key 'item' twice"),
        ('[{"item": ' + "[" * 100_000, "nested too deeply"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged or incomplete gzip"),
        (as_parquet(ROWS)[:-20], "damaged or incomplete Parquet"),
        (as_workbook({"A": [COLUMNS, *ROWS]})[:-200], "damaged"),
        (as_workbook({"A": [COLUMNS, *ROWS], "B": [COLUMNS, *ROWS]}), "'A' and 'B' both hold"),
        (b"\xd0\xcf\x11\xe0 old", "old xls"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "file",
)
def test_an_unclear_or_damaged_table_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(tmp_path, content)


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    assert read(tmp_path, "Title\n\n" + CLEAN.replace("\nNA", "\n\nNA")).place(2).endswith("row 7")


def test_a_bare_na_is_missing_only_where_r_quoted_all_text(tmp_path):
    assert read(tmp_path, '"item","prompt"\n"NA",NA\n').columns == {"item": ["NA"], "prompt": [""]}


def test_text_that_looks_like_a_formula_stays_text_in_a_workbook(tmp_path):
    table = read(tmp_path, as_workbook({"A": [COLUMNS, (12, "=) I feel better")]}))
    assert table.columns == {"item": ["12"], "prompt": ["=) I feel better"]}


@pytest.mark.parametrize(("cell", "warning"), [("#NAME?", "#NAME?"), ("x" * 32_767, "cuts text")], ids=["name", "cut"])
def test_what_a_spreadsheet_destroyed_is_pointed_out(tmp_path, cell, warning):
    (given,) = read(tmp_path, f"item,prompt\na,fine\nb,{cell}\n").warnings
    assert "row 3" in given
    assert warning in given


def test_a_file_or_cell_beyond_the_limits_is_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(InputError, match="more than 1,024 MB"):
        read_table(tmp_path / "huge.csv")
    with pytest.raises(InputError, match="row 2: 'prompt' has 2,000,001 characters"):
        read(tmp_path, "item,prompt\na," + "x" * 2_000_001)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", files.MB)
    with pytest.raises(InputError, match="more than 1 MB"):
        read(tmp_path, gzip.compress(b"x" * 2 * files.MB))


TRAPS = st.sampled_from(["NA", "null", "None", "007", "1e5", "4.10", "TRUE", "2024-01-02", "{{ x }}", "=1+1", "[1]"])
TEXTS = st.text(st.sampled_from(list('ab ,;|\t\n"\\#{é漢😀א')), min_size=1, max_size=12).map(
    lambda text: text.strip() or "a"
)
TABLES = st.lists(st.tuples(TRAPS | TEXTS, TRAPS | TEXTS), min_size=1, max_size=6)
WRITERS = [
    *(lambda rows, each=each: as_text(rows, delimiter=each) for each in ",;\t|"),
    lambda rows: as_text(rows, quoting=csv.QUOTE_ALL).encode("utf-16"),
    lambda rows: json.dumps(as_records(rows)),
    lambda rows: "\n".join(json.dumps(each, ensure_ascii=False) for each in as_records(rows)),
    as_parquet,
]


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(rows=TABLES)
def test_any_cells_come_back_as_written_from_every_format(tmp_path_factory, rows):
    for write in WRITERS:
        table = read(tmp_path_factory.getbasetemp(), write(rows))
        assert [tuple(row.values()) for row in table.rows()] == rows


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(way=st.sampled_from(list(SAVED)), at=st.floats(0, 1), cut=st.integers(0, 30), noise=st.binary(max_size=4))
def test_a_mangled_file_gives_a_table_or_a_message_and_never_a_crash(tmp_path_factory, way, at, cut, noise):
    data = SAVED[way] if isinstance(SAVED[way], bytes) else SAVED[way].encode()
    start = int(at * len(data))
    try:
        table = read(tmp_path_factory.getbasetemp(), data[:start] + noise + data[start + cut :])
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert {len(cells) for cells in table.columns.values()} == {len(table)}
