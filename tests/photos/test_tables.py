import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from salic_desktop.errors import SalicError
from salic_desktop.photos import tables

ROWS = [("é 1.jpg", ["dog", "café"]), ("b.jpg", ["2012"]), ("c,d.jpg", ["Curie, Marie", "lab"])]


def saved(folder, text, encoding="utf-8"):
    (path := folder / "table.csv").write_bytes(text.encode(encoding))
    return path


@given(
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([("file", "tags"), ("File Name", "KEYWORDS "), ("SourceFile", "Subject")]),
    st.sampled_from([[], [["Our photos, by tag"], []]]),
    st.booleans(),
    st.booleans(),
)
def test_however_a_spreadsheet_saves_it(tmp_path_factory, delimiter, encoding, newline, header, title, swap, gaps):
    rows = [header, *((file, ";".join(tags)) for file, tags in ROWS)]
    rows = [row[::-1] if swap else row for row in rows]
    rows = [*title, *(part for row in rows for part in ([(*row, ""), ("", "", "")] if gaps else [row]))]
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=newline).writerows(rows)
    assert tables.read_tags(saved(tmp_path_factory.mktemp("csv"), text.getvalue(), encoding)).rows == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "file;tags\na.jpg;dog;cat",
        "file,tags\na.jpg,dog,cat",
        'file,tags\na.jpg,"dog,cat"',
        "a.jpg,dog;cat",
        "sep=,\nfile,tags\na.jpg,dog;cat",
    ],
)
def test_however_a_person_types_it(tmp_path, text):
    assert tables.read_tags(saved(tmp_path, text)).rows == [("a.jpg", ["dog", "cat"])]


def test_answers_in_any_usual_word(tmp_path):
    path = saved(tmp_path, "file,label\na.jpg, Yes\nb.jpg,0\nc.jpg,TRUE\nd.jpg,\ne.jpg,n")
    assert [(one.file[0], one.value) for one in tables.read_answers(path, "dog")] == [
        ("a", True),
        ("b", False),
        ("c", True),
        ("e", False),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,label\na.jpg,yes\nb.jpg,maybe", "line 3.*maybe"),
        ("name,colour\nx,red", "needs a header"),
        ("", "needs a header"),
        ("file,label\na.jpg;yes", "line 2.*not separated"),
        ('file,label\na.jpg,"yes\nb.jpg,no\n', "line 2.*quotation mark"),
        ("label,file\nyes,a,b.jpg", "line 2.*more cells"),
    ],
)
def test_an_ambiguous_file_names_the_cause(tmp_path, text, message):
    with pytest.raises(SalicError, match=message):
        tables.read_answers(saved(tmp_path, text), "dog")


def test_no_exported_text_runs_as_a_formula(tmp_path):
    tables.write_table(path := tmp_path / "out.csv", ["a"], [["=1+1"], ["@x"], ["-2"], [-2], ["dog"]])
    assert path.read_text("utf-8-sig").split() == ["a", "'=1+1", "'@x", "'-2", "-2", "dog"]


@pytest.mark.parametrize(("tag", "encoding"), [("море", "cp1251"), ("jūra", "cp1257"), ("été", "cp1252")])
def test_a_code_page_is_named_with_what_it_gave(tmp_path, tag, encoding):
    rows, note = tables.read_tags(saved(tmp_path, f"file,tags\na.jpg,{tag}", encoding))
    assert "read as Windows-125" in str(note) and f"“{rows[0][1][0]}”" in str(note) and "UTF-8" in str(note)
    assert rows[0][1] == [tag] or encoding == "cp1257"  # which a few letters cannot tell from Windows-1252
    assert not tables.read_tags(saved(tmp_path, f"file,tags\na.jpg,{tag}")).note


@pytest.mark.parametrize("tag", ["20°C", "€5", "©Anna", "Výlet", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_short_text_is_not_garbled(tmp_path, tag, encoding):
    assert tables.read_tags(saved(tmp_path, f"file,tags\na.jpg,{tag}", encoding)).rows == [("a.jpg", [tag])]


@pytest.mark.parametrize("text", ["file,label,Dog\na.jpg,no,yes", "file,concept,label\na.jpg,dog,yes\na.jpg,cat,no"])
def test_a_file_about_several_concepts(tmp_path, text):
    assert [one.value for one in tables.read_answers(saved(tmp_path, text), "dog")] == [True]
