"""Gaps, the kinds of column, summary rows, and new rows."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mlnotes.tables import Refusal


def made(n=40, **columns):
    """A frame with these columns, then x and y."""
    rng = np.random.default_rng(0)
    given = {name: np.resize(np.array(cells, dtype=object), n) for name, cells in columns.items()}
    return pd.DataFrame(given | {"x": rng.integers(10, 99, n), "y": rng.integers(100, 999, n)})


def csv(frame, **options):
    return frame.to_csv(index=False, **options)


def test_a_row_with_only_its_label_is_no_note(read):
    table = read("a,b,move\n1,2,up\n2,5,down\n,,down\n,,see below\n3,1,up\n9,4,down\n5,2,up\n6,7,down\n")
    assert table.frame.index.tolist() == [2, 3, 4, 6, 7, 8, 9] and list(table.left_out_rows) == [5]


def test_every_row_with_a_target_is_kept(read):
    table = read("size,town,y\n1,Ayr,5\n,Rye,7\n3,,2\n8,Ayr,4\n2,Rye,\n")
    assert str(table).startswith("4 of 5 rows")
    assert table.feature_names == ["size", "size is missing", "town = Rye", "town = (missing)"]
    assert table.X.tolist() == [[1, 0, 0, 0], [3, 1, 1, 0], [3, 0, 0, 1], [8, 0, 0, 0]]
    expected = {"size": [1, np.nan, 3, 8], "town": pd.Categorical(["Ayr", "Rye", None, "Ayr"]), "y": [5.0, 7, 2, 4]}
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected, [2, 3, 4, 5]))


@pytest.mark.parametrize(("gaps", "shape"), [(2, (38, 2)), (3, (40, 3))])
def test_x_does_without_rows_with_gaps_only_up_to_five_per_cent(read, gaps, shape):
    table = read(csv(made(a=["?"] * gaps + [i % 7 for i in range(40 - gaps)])))
    assert (table.X.shape, len(table.row_numbers), len(table.frame)) == (shape, shape[0], 40)


def test_rare_categories_are_pooled_in_x_alone(read):
    table = read(csv(made(400, kind=["r", "s"] + ["p", "q"] * 199)))
    assert table.categories["kind"] == ["p", "q", "(other)"] and table.X[:, 1].sum() == 2
    assert list(table.frame["kind"].cat.categories) == list("pqrs")


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["85.5平米", "70平米"], [85.5, 70]),
        (["1 year", "3 years"], [1, 3]),
        (["900 sq ft", "1,200.5 sq ft"], [900, 1200.5]),
        (["1. Yes", "2. No"], ["1. Yes", "2. No"]),
        (["3+", "0", "1", "2"], ["3+", "0"]),
        (["P01", "P02"], ["P01", "P02"]),
        (["None", "1", "2"], ["None", "1"]),
    ],
)
def test_a_column_is_numbers_only_if_its_cells_share_a_unit(read, cells, first):
    assert read(csv(made(a=cells))).frame["a"].tolist()[:2] == first


@pytest.mark.parametrize("cells", [["x", "", ""], ["x"] * 19 + [""], ["1", "", ""]])
def test_a_column_of_ticks_is_one_indicator(read, cells):
    assert read(csv(made(a=cells))).X.shape == (40, 2)


def picture(kind):
    Image.effect_noise((40, 40), 50).save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        (csv(made(a=["2 million", *range(500, 539)])), "Row 2.*same unit", ("missing", "categories", "drop")),
        (csv(made(a=["950 €", "1.200 €"])), "Row 3.*1.2 or 1200", ("decimal",)),
        (csv(made(a=["950", "1.200"])), "Row 3.*1.2 or 1200", ("decimal",)),
        ("day,y\n01/02/2024,1\n03/01/2024,5\n04/05/2024,2\n", "day or the month", ("day_first",)),
        ('<!DOCTYPE html>\n<html lang="en"><p>a, "b</p>', "web page", ()),
        ('[{"a": 1, "b": 2}]', "JSON", ()),
        (picture("png"), "image", ()),
        (picture("jpeg"), "image", ()),
    ],
    ids=range(8),
)
def test_a_refusal_names_its_cause_and_the_options_that_could_settle_it(read, content, message, options):
    with pytest.raises(Refusal, match=message) as refusal:
        read(content)
    assert refusal.value.options == options


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["02/03/2024", "25/03/2024"], "2024-03-02"),
        (["02/03/24", "02/25/24"], "2024-02-03"),
        (["02.03.2024", "01.04.2024"], "2024-03-02"),
        (["05.2023", "11.2023"], "2023-05-01"),
        (["2024年3月2日", "2024年4月1日"], "2024-03-02"),
        (["2 Mar 2024", "1 Apr 2024"], "2024-03-02"),
        (["2024-03-02T10:30:00Z", "2024-04-01T10:30:00Z"], "2024-03-02 10:30"),
        ([45353, 45400], "2024-03-02"),
        ([20240302, 20240401], "2024-03-02"),
    ],
)
def test_dates_are_set_aside(read, cells, first):
    table = read(csv(made(date=cells)))
    assert table.feature_names == ["x"] and table.aside["date"].iloc[0] == pd.Timestamp(first)


def test_dates_in_doubt_are_set_aside_only_if_their_order_is_sure(read):
    assert "date" in read(csv(made(date=["01/02/2024", "01/03/2024"]))).aside
    content = csv(made(date=["01/02/2024", "03/01/2024"]))
    assert "date" not in read(content).aside and "day_first=" in str(read(content))
    assert read(content, day_first=False).aside["date"].iloc[0] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize(
    "name", ["SaleDate", "dateSold", "SALE_DATE", "Datetime", "dates", "ＤＡＴＥ", "candidates", "Updates"]
)
def test_serial_numbers_are_dates_under_any_name_that_says_so(read, name):
    table = read(csv(made(**{name: [45306, 45325, 45372]})))
    assert (name in table.aside) == (name not in table.frame) == (name not in ("candidates", "Updates"))


def test_a_date_is_the_feature_if_there_is_no_other(read):
    table = read("day,y\n2024-01-30,1\n2024-02-02,5\n2024-02-09,2\n")
    assert table.X.ravel().tolist() == [0, 3, 10]
    assert table.read_like(pd.DataFrame({"day": [pd.Timestamp("2024-03-01")]}))[1]["day"].tolist() == [31]


def test_identifiers_are_set_aside_and_regions_are_not(read):
    regions = [f"{a}{b}" for a in "abcde" for b in "klmnopqrst"]
    table = read(csv(made(1500, code=[f"P{i:02}" for i in range(30)], region=regions, shop_id=range(7))))
    assert list(table.frame) == ["code", "region", "x", "y"] and len(table.categories["region"]) == 50
    assert table.aside.dtypes.to_dict() == {"code": "category", "shop_id": "category"}


NAMED = made(name=[f"{a}{b}" for a in "abcde" for b in "klmnopqr"])


@pytest.mark.parametrize("place", [0, 17, 40])
@pytest.mark.parametrize("statistics", [["sum"], ["mean"], ["sum", "mean"]])
def test_a_summary_is_known_by_its_arithmetic(read, place, statistics):
    summaries = NAMED[["x", "y"]].agg(statistics).assign(name=["Yhteensä", "Keskiarvo"][: len(statistics)])
    table = read(csv(pd.concat([NAMED[:place], summaries, NAMED[place:]])[list(NAMED)]))
    assert table.y.tolist() == NAMED["y"].tolist()


@pytest.mark.parametrize("step", [1, -1])
def test_subtotals_and_their_total(read, step):
    parts = [NAMED[i : i + 10] for i in range(0, 40, 10)]
    rows = [each for part in parts for each in [part, part.agg(["sum"]).assign(name="Summa")][::step]]
    assert read(csv(pd.concat([*rows, NAMED.agg(["sum"]).assign(name="Kaikki")]))).y.tolist() == NAMED["y"].tolist()


def test_a_row_that_ties_with_the_maximum_is_data(read):
    assert len(read(csv(pd.concat([NAMED, NAMED.agg(["max"]).assign(name="Zoe")]))).y) == 41


FLATS = "area;town;share;rent\nm²;;;\n1.050,5 m²;Ayr;5%;7\n60 m²;Rye;10%;9\n75,5 m²;Ayr;2%;4\nn.d.;Rye;7%;6\n"


def test_new_rows_are_read_by_the_settled_rules(read, tmp_path):
    table = read(FLATS.replace("m²;;;\n", ""), missing="n.d.")
    (path := tmp_path / "new.csv").write_text(
        "TOWN,note,share,area\nAYR.,a,1%,1.200 m²\n,,,\n  \nEly,b,0,n.d.\n", "utf-8"
    )
    raw, features = table.read_like(path)
    assert raw["TOWN"].tolist() == ["AYR.", "", "Ely"]
    expected = {"area": [1200, np.nan, np.nan], "town": ["Ayr", np.nan, "Ely"], "share": [0.01, np.nan, 0]}
    pd.testing.assert_frame_equal(features, pd.DataFrame(expected, [2, 3, 5]).astype({"town": object}))
    assert table.read_like(pd.read_csv(path))[1].set_axis(features.index).equals(features)


def test_a_table_reads_its_own_file_and_a_single_row(read, tmp_path):
    table = read("Flats\n" + FLATS + "Source: a survey\n", missing="n.d.")
    assert table.read_like(tmp_path / "my file.csv")[1]["area"].equals(table.frame["area"])
    row = pd.DataFrame({"area": [70], "town": [None], "share": [np.nan]})
    assert table.read_like(row)[1].isna().to_numpy().tolist() == [[False, True, True]]
    assert table.read_like(pd.concat([row, row]))[1]["area"].tolist() == [70, 70]


def test_new_rows_need_no_names_if_the_table_had_none(read, tmp_path):
    (path := tmp_path / "new.csv").write_text("7,9\n")
    assert read("1,5,2\n4,3,8\n2,2,7\n").read_like(path)[1].to_numpy().tolist() == [[7, 9]]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"area": "big"}, "'area': 'big'"), ({"area": "9 acres"}, "'area'.*unit"), ({"share": 5}, "'share'.*unit")],
)
def test_new_rows_that_cannot_be_read_are_named(read, change, message):
    table, row = read(FLATS, missing="n.d."), pd.DataFrame([{"area": 70, "town": "Ayr", "share": "1%"} | change])
    with pytest.raises(ValueError, match=message):
        table.read_like(row)
    with pytest.raises(ValueError, match="called 'area'"):
        table.read_like(row.drop(columns="area"))
