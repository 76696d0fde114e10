"""The public functions. They import the rest, and pandas with it, only when a file is read."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from .cells import Refusal, fold, matching
from .table import Table, some

Names = str | Iterable[str]


def read_table(
    path: str | PathLike[str],
    target: str | None = None,
    *,
    drop: Names = (),
    keep: Names = (),
    categories: Names = (),
    missing: str | float | Iterable[str | float] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    header: int | bool | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV, TSV or xlsx file of up to 20 MB and 2 million cells. Print the result to see what was left out.

    Words become indicator columns, and gaps are filled and marked. What could be read in two ways raises a `Refusal`.

    :param target: the column to predict, in any letter case; by default the last one that is not in `drop`.
    :param drop: columns to leave out.
    :param keep: columns to use as written, though they look like row numbers or dates, or have labels such as NA.
    :param categories: columns to read as categories, even if they hold numbers or many different values.
    :param missing: further spellings of a missing cell, such as "unknown" or -999.
    :param decimal: the decimal mark, "." or ",".
    :param day_first: True if 01/02/2024 is in February, and False if it is in January.
    :param header: the number of the row of names, counting from 1, or False if there is none.
    :param sheet: the name of the sheet, in a workbook.
    :param separator: the character between cells, in a text file.
    :param encoding: a text file's encoding, such as "utf-8", "big5" or "gbk".
    """
    from . import encode, files, new_rows, roles
    from .columns import Column
    from .layout import Layout

    if decimal not in (None, ".", ","):
        raise Refusal(f'decimal is {decimal!r}. Pass "." or ",".', "decimal")
    if day_first not in (None, True, False):
        raise Refusal(f"day_first is {day_first!r}. Pass True or False.", "day_first")
    layout = Layout(files.read_grid(path, sheet, separator, encoding), header, target)
    drop, keep = _find("drop", drop, layout.names), _find("keep", keep, layout.names)
    categories = _find("categories", categories, layout.names)
    target = None if target is None else _find("target", str(target), layout.names)[0]
    if target in drop or set(drop) == set(layout.names):
        raise Refusal("The target cannot be in drop.", "drop", "target")
    gaps = {fold(str(word)) for word in ([missing] if isinstance(missing, str | int | float) else missing)}

    columns = {Column(c.name, gaps, c.name in keep, c.name in categories): c for c in layout.columns(drop)}
    for column, cells in columns.items():
        column.examine(cells)
    marks = {mark for column, cells in columns.items() if column.kind == "numbers" for mark in cells.marks}
    for column, cells in columns.items():
        column.settle_mark(cells, decimal, marks, layout.grid.separator)
        column.settle_dates(cells, day_first)
    values = {column: column.read(cells) for column, cells in columns.items()}
    features, outcome = roles.assign(values, target, layout.unnamed)

    used, labelled = [*features, outcome], values[outcome].notna()
    frame = encode.as_frame({c.name: c.read(columns[c]) if c.origin else values[c] for c in used}, labelled)
    splitting = {c: v for c, v in values.items() if c.splits and c is not outcome and v.count()}
    aside = {c.name: v.astype("category") if v.dtype == float else v for c, v in splitting.items()}
    spared = encode.rows_to_spare(frame.iloc[:, :-1])
    rows = frame.drop(list(spared)) if spared else frame
    X, feature_names, labels = encode.encode(rows.iloc[:, :-1], categories)
    no_target = dict.fromkeys(labelled.index[~labelled].tolist(), f"{outcome.name} is missing")
    listed = [c for c, v in values.items() if v.count() or c.name not in layout.unnamed]  # not the empty margins
    notes = [f"X and y do without the rows that have a gap; frame has all {len(frame):,}."] if spared else []
    return Table(
        X=X,
        y=rows[outcome.name].to_numpy(str if outcome.kind == "words" else float, copy=True),
        feature_names=feature_names,
        target_name=outcome.name,
        file_name=Path(path).name,
        categories=labels,
        row_numbers=rows.index.to_numpy(),
        left_out_columns=dict.fromkeys(drop, "it is in drop") | {c.name: c.problem for c in listed if c.problem},
        left_out_rows=dict(sorted((layout.left_out | no_target | spared).items())),
        notes=layout.notes + notes + [n for c in used for n in c.notes] + [c.doubt for c in columns if c.doubt],
        frame=frame,
        aside=encode.as_frame(aside, labelled),
        rows_in_file=len(labelled),
        reader=new_rows.Reader(features, outcome.name, layout, separator=separator, encoding=encoding),
    )


def column_names(path: str | PathLike[str], *, header: int | bool | None = None, **options: str | None) -> list[str]:
    """The names of the file's columns, to choose a target from. `options` are `sheet`, `separator` and `encoding`."""
    from . import files, layout

    return layout.Layout(files.read_grid(path, **options), header).names


def _find(option: str, wanted: Names, names: list[str]) -> list[str]:
    """The columns that an option names, whatever their case or spacing."""
    found = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        if len(matches := matching(str(name), names)) != 1:
            choices = some([repr(other) for other in matches or names])
            raise Refusal(f"{option} names {name!r}, which fits no single column. Choose from {choices}.", option)
        found += matches
    return found
