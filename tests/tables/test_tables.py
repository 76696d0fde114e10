"""`read_table` on files as people save them."""

import datetime
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlnotes import read_table
from mlnotes.tables import files
from mlnotes.tables.cells import parse

HEADER = "length,doors,price"
BODY = "4.2,3,9100.5\n3.85,5,7250\n4.6,4,15300.25\n5.1,5,21000\n3.5,2,6400.75\n"
CLEAN = f"{HEADER}\n{BODY}"
X = [[4.2, 3], [3.85, 5], [4.6, 4], [5.1, 5], [3.5, 2]]
Y = [9100.5, 7250, 15300.25, 21000, 6400.75]
ROWS = [HEADER.split(","), *([*x, y] for x, y in zip(X, Y, strict=True))]


@pytest.fixture
def xlsx(tmp_path):
    def xlsx(change=lambda book: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return xlsx


def with_column(name, cells, first=False):
    """The clean file with one more column, before the others or before the target."""
    rows = [line.split(",") for line in CLEAN.splitlines()]
    for row, cell in zip(rows, [name, *cells], strict=True):
        row.insert(0 if first else 2, f'"{cell}"')
    return "\n".join(map(",".join, rows))


def is_clean(table):
    return table.X.tolist() == X and table.y.tolist() == Y


SAME = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "space after commas": "Five used cars\n" + CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, no header": BODY.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "no header": BODY,
    "title": "Cars,,\n,,\n" + CLEAN,
    "title with a comma": "Cars, used\n" + CLEAN,
    "export details": "# Exported: today\nRows,5\n\n" + CLEAN,
    "groups above": "Size,,Money\n" + CLEAN,
    "units below": f"{HEADER}\nm,count,EUR\n{BODY}",
    "empty rows": CLEAN.replace("7250\n", "7250\n\n,,\n   \n , , \n") + ",,\n\n",
    "margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "header again": CLEAN.replace("7250\n", f"7250\n{HEADER}\n"),
    "total": CLEAN + "Total,19,59051.5\n",
    "total in Chinese": CLEAN + "合計,19,59051.5\n",
    "total with a blank label": with_column("model", "abcde", first=True) + "\n,21.25,19,59051.5",
    "mean with a blank label": with_column("model", "abcde", first=True) + "\n,4.25,3.8,11810.3",
    "statistics under names": with_column("model", "abcde", first=True)
    + "\nAverage,4.3,4,11810\nSD,0.63,1.3,6207\nMax,5.1,5,21000\nCount,5,5,5",
    "subtotal": CLEAN.replace("7250\n", "7250\nSubtotal,8,16350.5\n"),
    "summaries and notes": CLEAN + "\nMean,3.8,11810.3\nMax,5,21000\nSource: a dealer, 2024\n",
    "missing targets": CLEAN + "4,3,?\n4,3,N/A\n4,3,\n4,3,#DIV/0!\n4,3,inf\n4,3\n",
    "row numbers": with_column("", range(5), first=True),
    "R's row numbers": HEADER + "".join(f"\n{i},{line}" for i, line in enumerate(BODY.split(), 1)),
    "identifier": with_column("Car ID", [17, 4, 99, 23, 8]),
    "free text": with_column("model", ["Ka, red", "Up", "A4\nestate", "S90", "i10"]),
    "constant": with_column("wheels", [4] * 5),
    "mostly empty": with_column("remarks", ["", "dent", "", "", ""]),
    "jottings in the margin": CLEAN.replace("\n", ",,\n").replace("7250,,", "7250,,check this"),
    "margins, no header": BODY.replace("\n", ",\n") + "\n",
    "shuffled row numbers": with_column("", [7, 0, 12, 3, 4], first=True),
    "serial dates": with_column("Sale date", [45306, 45325, 45372, 45391, 45442]),
    **{
        form: with_column("sold", [f"{datetime.date(2024, 1, 2 + i % 2):{form}}" for i in range(5)])
        for form in ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%S"]
    },
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_clean_result(read, form):
    table = read(SAME[form])
    assert is_clean(table), table
    if "no header" not in form:
        assert (table.feature_names, table.target_name) == (["length", "doors"], "price")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("big5", "車長,車門數,價格"),
        ("big5", "房價,距離,樓層"),
        ("gbk", "车长,车门数,价格"),
        ("gbk", "x,y,价格"),
        ("utf-8", "−5 ℃,✅,價格"),
        ("cp1252", "Año,Fläche,Región"),
        ("cp1251", "длина,двери,цена"),
        ("cp1252", "durée,m²,prix €"),
    ],
)
@pytest.mark.parametrize("copies", [1, 300])
def test_names_come_out_as_the_right_characters(read, encoding, names, copies):
    table = read(f"{names}\n{BODY * copies}".encode(encoding))
    assert [*table.feature_names, table.target_name] == names.split(",")
    assert ("encoding=" in str(table)) == (encoding != "utf-8")


def test_the_encoding_can_be_given(read):
    content = f"длина,двери,цена\n{BODY}".encode("cp1251")
    assert read(content, encoding="cp1251").target_name == "цена"
    with pytest.raises(ValueError, match="encoding='utf-8'"):
        read(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200.50", "$3", "-$4", "($5.25)", "0"], [1200.5, 3, -4, -5.25, 0]),
        (["1.200,50 €", "3 €", "1\u00a0000 €", "2.000 €", "0,5 €"], [1200.5, 3, 1000, 2000, 0.5]),
        (["12.5%", "7 %", "100%", "0", "-3%"], [0.125, 0.07, 1, 0, -0.03]),
        (["−2", "3-", "１２", "1e3", "+.5"], [-2, -3, 12, 1000, 0.5]),
        (["1,234,567", "1,234", "12", "1'000", "1,23,456"], [1234567, 1234, 12, 1000, 123456]),
        (["5 kg", "6kg", "7.5 KG", "8 kg", "2 kg"], [5, 6, 7.5, 8, 2]),
        (["5min", "10min", "5min", "10 min", "5min"], [5, 10, 5, 10, 5]),
        (["1.234", "2.500", "3.125", "4.000", "7.001"], [1.234, 2.5, 3.125, 4, 7.001]),
    ],
)
def test_numbers_as_people_write_them(read, cells, values):
    assert read(with_column("extra", cells)).X[:, 2].tolist() == values


@given(st.integers(-(10**12), 10**12), st.sampled_from(["", ",", " ", "'"]))
def test_any_amount_reads_back_with_either_decimal_mark(cents, thousands):
    text = f"{cents / 100:,.2f}".replace(",", thousands)
    assert parse(text).values["."] == parse(text.translate(str.maketrans(".,", ",."))).values[","] == cents / 100


@pytest.mark.parametrize("content", ['a,b\n1,7\n5,"1,234"\n2,9\n', "a;b\n1;7\n5;1,234\n2;9\n"])
def test_a_thousand_or_one_is_asked(read, content):
    with pytest.raises(ValueError, match=r"Row 3, column 'b': '1,234' could be 1234 or 1.234.*decimal="):
        read(content)
    assert (read(content, decimal=".").y[1], read(content, decimal=",").y[1]) == (1234, 1.234)


def test_another_column_can_settle_the_decimal_mark(read):
    with pytest.raises(ValueError, match="Row 3, column 'b'.*decimal="):
        read("a;b\n1;7\n5;1.234\n2;9\n")
    table = read("a;b\n1,5;7\n5;1.234\n2;9\n")
    assert table.y[1] == 1234 and "'1.234' was read as 1234" in str(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("3.85,5", "3.85,five"), r"Row 3, column 'doors': 'five'.*missing=.*categories=.*drop="),
        (CLEAN.replace("4.2,3", "4.2,three"), "Row 2, column 'doors': 'three'"),
        (CLEAN.replace("3,9100.5", "three,dear"), "Row 2, column 'doors': 'three'"),
        (with_column("extra", ["nd", "nd", 0.3, "nd", "nd"]), "Row 2, column 'extra': 'nd'.*unlike '0.3'"),
        (with_column("extra", [1, "few", "lots", "few", 1]), "Row 3, column 'extra': 'few'"),
        (BODY.replace("4.2", "abc"), "Row 1.*header=1.*header=False"),
        (CLEAN.replace("3.85,5", "3.85,1_0"), "Row 3, column 'doors'"),
        (CLEAN.replace("7250", "7,250"), "Row 3 has 4 cells where 3"),
        (with_column("extra", ["1.5", "2,5", 3, 4, 5]), "Row 3, column 'extra'.*one decimal mark"),
        (with_column("extra", ["15%", "20", "3%", "4%", "5%"]), "Row 3, column 'extra'.*same unit"),
        (with_column("extra", ["$15", "€20", "$3", "$4", "$5"]), "Row 3, column 'extra'.*same unit"),
        (CLEAN.replace("3.85", '"3.85'), "Row 3.*quotation mark"),
        ("town,2019,2020\nAyr,3,4\nEly,5,9\nRye,7,8\n", "Row 1.*header=1.*header=False"),
        ("0,1,2\n" + BODY, "Row 1.*header=1"),
        ("", "empty"),
        (HEADER, "fewer than two rows"),
        ("price\n1\n2\n3\n", "one column"),
        ("name,price\nAl,1\nBo,5\nCy,3\n", "No feature.*'name'.*free text"),
        (b"\xd0\xcf\x11\xe0 and so on", "xls"),
        (b"PK\x03\x04 cut short", "cannot be opened"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_the_options_that_the_messages_name_settle_them(read):
    stray = CLEAN + "4,Five,100\n"
    for table in read(stray, missing=["five"]), read(CLEAN + "4,-999.0,1\n", missing=-999):
        assert table.frame["doors"].isna().tolist() == [False] * 5 + [True]
    assert read(stray, drop="DOORS").feature_names == ["length"]
    assert read(stray, categories=["doors"]).categories == {"doors": ["Five", "2", "3", "4", "5"]}
    assert is_clean(read("0,1,2\n" + BODY, header=1)) and len(read("0,1,2\n" + BODY, header=False).y) == 6
    assert is_clean(read(CLEAN.replace(",", ":"), separator=":"))
    assert read(SAME["identifier"], keep=["car id"]).feature_names[-1] == "Car ID"


@pytest.mark.parametrize("options", [{"decimal": ";"}, {"header": 0}, {"header": 99}, {"separator": ", "}])
def test_a_bad_option_is_named(read, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} is"):
        read(CLEAN, **options)


def test_the_target_is_found_in_any_case_or_the_columns_are_listed(read):
    table = read(CLEAN.replace("doors", " Doors "), "DOORS ")
    assert (table.y.tolist(), table.feature_names) == ([3, 5, 4, 5, 2], ["length", "price"])
    with pytest.raises(ValueError, match="'cost'.*'length', 'doors', 'price'"):
        read(CLEAN, "cost")
    with pytest.raises(ValueError, match="'model' cannot be used: it is free text"):
        read(SAME["free text"], "model")


def test_text_becomes_indicator_columns_or_labels(read):
    content = with_column("fuel", ["petrol", "Diesel", " PETROL.", "diesel", "electric"])
    table = read(content)
    assert table.feature_names[2:] == ["fuel = electric", "fuel = petrol"]
    assert table.X[:, 2:].tolist() == [[0, 1], [0, 0], [0, 1], [0, 0], [1, 0]]
    assert "'PETROL.' as 'petrol'" in str(table)
    assert read(content, "fuel").y.tolist() == ["petrol", "Diesel", "petrol", "Diesel", "electric"]
    genes = with_column("gene", ["AA", "Aa", "aa", "Aa", "AA"])
    assert read(genes, keep="gene").categories == {"gene": ["AA", "Aa", "aa"]}


def test_a_table_of_words_alone(read):
    body = "red,big,yes\nblue,small,no\nred,small,yes\nblue,big,no\nred,big,no\nblue,big,yes\n"
    assert read("Fruit\ncolour,size,ripe\n" + body).target_name == "ripe"
    assert len(read(body).y) == 6


COUNTED = "".join(f"{i},{i * i % 7},{i * 3 % 11}\n" for i in range(1, 13))


@pytest.mark.parametrize("name", ["day", "dose", "Week number", "atomic number", "s", "n"])
def test_a_feature_may_count_up_in_ones(read, name):
    table = read(f"{name},rain,sales\n{COUNTED}")
    assert table.X[:, 0].tolist() == list(range(1, 13)) and "drop=" in str(table)
    assert read(COUNTED).X.shape == (12, 2)


@pytest.mark.parametrize("name", ["pupil", "No.", "S.No", "Sample number", "index", ""])
def test_row_numbers_are_known_by_their_name(read, name):
    assert list(read(f"{name},rain,sales\n{COUNTED}").left_out_columns.values()) == ["it numbers the rows"]
    assert read(f"{name},y\n1,5\n2,3\n3,9\n").X.tolist() == [[1], [2], [3]]


def test_a_name_with_id_in_it_is_not_always_an_identifier(read):
    assert read(with_column("has ID", [0, 1, 1, 0, 1])).feature_names[-1] == "has ID"
    assert "categories=" in read(with_column("shop_id", [4, 7, 9, 4, 7])).left_out_columns["shop_id"]


@pytest.mark.parametrize("row", ["21.25,19,59051.5", "4.25,3.8,11810.3"])
def test_a_summary_needs_no_label(read, row):
    assert is_clean(read(CLEAN + row))


def test_the_sum_of_many_rows_is_not_chance(read):
    assert read(f"day,rain,sales\n{COUNTED}78,27,58\n").left_out_rows == {14: "a total or other summary"}


@pytest.mark.parametrize("word", ["Max", "Min", "SD", "Average"])
def test_a_last_row_may_be_called_like_a_summary(read, word):
    content = with_column("who", ["a", "b", "a", "b", word], first=True).replace("3.5,2,6400.75", "4.9,3,17000")
    assert len(read(content).y) == 5
    assert len(read(content.replace('"b"', word, 1)).y) == 5


@pytest.mark.parametrize(
    "cells", [["EU", "NA", "AS", "NA", "EU"], [*"+-+--"], ["None", "Some"] * 2 + ["None"], "ABCDA"]
)
def test_labels_that_look_like_gaps_or_free_text(read, cells):
    table = read(with_column("extra", cells))
    assert len(table.y) == 5 and set(table.categories["extra"]) == set(cells)


def test_the_account_says_how_to_overrule_a_gap_among_words(read):
    content = with_column("garage", ["big", "NA", "small", "NA", "big"])
    assert "'NA' is a gap. If it is a category, pass keep=" in str(read(content))
    assert read(content).categories == {"garage": ["big", "small", "(missing)"]}
    assert read(content, keep="garage").categories == {"garage": ["big", "NA", "small"]}
    assert read(with_column("region", ["EU", "NA", "AS", "NA", "EU"]), missing="NA").frame["region"].count() == 3


@pytest.mark.parametrize("cells", ["abcde", [1] * 5, [3, "", "", "", 4], [""] * 5, ["2024-01-02"] * 5])
def test_the_default_target_is_the_last_column_or_is_asked_for(read, cells):
    content = "\n".join(f"{line},{cell}" for line, cell in zip(CLEAN.split(), ["last", *cells], strict=True))
    with pytest.raises(ValueError, match="last column, 'last'.*target=.*'length', 'doors', 'price'"):
        read(content)
    assert is_clean(read(content, "price")) and is_clean(read(content, drop="last"))


def test_names_may_be_a_run_of_numbers_and_a_word(read):
    assert is_clean(read("0,1,target\n" + BODY))


def test_the_account_says_what_was_left_out_and_why(read):
    table = read("Cars\n" + SAME["free text"] + "\n4,3,Polo,?\nTotal,,,9")
    assert table.row_numbers.tolist() == [3, 4, 5, 6, 7]
    assert table.left_out_rows == {1: "above the table", 8: "price is missing", 9: "a total or other summary"}
    assert "“model”: it is free text" in str(table) and "row 8: price is missing" in str(table)


def test_repeated_and_blank_names_are_told_apart(read):
    assert read("a,a,price\n" + BODY).feature_names == ["a (column 1)", "a (column 2)"]
    table = read("length,,price\n" + BODY)
    assert is_clean(table) and table.feature_names == ["length", "column 2"]


def test_it_agrees_with_pandas_on_a_file_that_pandas_wrote(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=500), "kind": rng.choice(list("pqr"), 500), "b": rng.random(500)})
    frame.loc[rng.choice(500, 20), "a"] = np.nan
    expected = pd.get_dummies(frame.dropna().drop(columns="b"), drop_first=True).to_numpy(float)
    for name, write in {"t.csv": frame.to_csv, "t.xlsx": frame.to_excel}.items():
        write(tmp_path / name)
        np.testing.assert_allclose(read_table(tmp_path / name).X, expected, rtol=1e-13)


def test_a_workbook_with_notes_margins_and_numbers_as_text(xlsx):
    rows = [[], [None, "Cars"], [], *([None, *row] for row in ROWS), [None, "Total", 19, 59051.5]]
    rows[4][1] = "4.2"
    table = read_table(xlsx(About=[["column", "meaning"], ["length", "metres"], ["price", "euros"]], Data=rows))
    assert is_clean(table) and table.row_numbers.tolist() == [5, 6, 7, 8, 9] and "'Data'" in str(table)


def test_two_sheets_of_data_need_a_choice(xlsx):
    path = xlsx(Old=ROWS[:4], New=ROWS)
    with pytest.raises(ValueError, match="'Old', 'New'.*sheet="):
        read_table(path)
    assert is_clean(read_table(path, sheet="new"))
    with pytest.raises(ValueError, match="'Old', 'New'"):
        read_table(path, sheet="Newer")


def test_a_workbook_s_own_kinds_of_cell(xlsx):
    rows = [["group", "day", "sold", "x", "y"]]
    rows += [["ab"[i // 3], datetime.date(2024, 1, 1 + i % 2), i % 2 == 0, 1.234 + i, i * i] for i in range(6)]
    table = read_table(xlsx(lambda book: book["Data"].merge_cells("A2:A4"), Data=rows))
    assert table.X.tolist() == [[i // 3, i % 2 == 0, pytest.approx(1.234 + i)] for i in range(6)]
    assert table.left_out_columns == {"day": "it holds dates or times"}


def test_a_duration_is_a_number_of_hours(xlsx):
    rows = [["time", "y"], *([datetime.timedelta(hours=hours), i * i] for i, hours in enumerate([26, 1.5, 26, 50]))]
    assert read_table(xlsx(Data=rows)).X.ravel().tolist() == [26, 1.5, 26, 50]


@pytest.mark.slow
def test_too_much_is_refused(read, xlsx):
    with pytest.raises(ValueError, match="20 MB"):
        read(b"1" * (files.MAX_BYTES + 1))
    with pytest.raises(ValueError, match="2,000,000 cells"):
        read(("1," * 999 + "1\n") * 2500)
    with pytest.raises(ValueError, match="indicator columns.*'code'"):
        read("code,y\n" + "".join(f"c{i},{i % 7}\n" for i in range(5000)), categories="code")
    with pytest.raises(ValueError, match="Row 1,000,000.*stray cell"):
        read_table(xlsx(lambda book: book["Data"].cell(1_000_000, 5, "oops"), Data=ROWS))


def test_a_workbook_that_inflates_is_refused(xlsx, monkeypatch):
    path = xlsx(Data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 2_000_000)
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="unpacks to more"):
        read_table(path)


def test_importing_mlnotes_loads_no_reader():
    code = "import sys, mlnotes; assert not {'pandas', 'chardet', 'python_calamine'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_gap_far_down_a_long_column_is_read_as_one_near_the_top(tmp_path):
    def read(place):
        cells = np.random.default_rng(0).integers(0, 90, (80_000, 9)).astype(str)  # pandas reads this in two parts
        cells[place, 0] = "?"
        cells[place + 1, 0] = "x"
        pd.DataFrame(cells, columns=list("abcdefghy")).to_csv(tmp_path / "long.csv", index=False)
        return read_table(tmp_path / "long.csv", missing=["x"]).frame.a

    top, bottom = read(500), read(79_000)
    assert top.isna().sum() == bottom.isna().sum() == 2 and top[1000:78_000].equals(bottom[1000:78_000])
