"""New rows, read by the rules that were settled for a table."""

from os import PathLike

import pandas as pd

from .cells import Cell, Refusal, filled, fold, matching
from .columns import Column
from .files import as_cell, read_grid
from .grid import LOOK, columns_of
from .layout import Layout, name_columns


class Reader:
    """Keeps what it needs of a table's layout, such as the rows that were not data, to skip any like them."""

    def __init__(self, features: list[Column], target: str, layout: Layout, **options: str | None) -> None:
        self.features, self.target, self.options, self.names = features, target, options, layout.names
        self.has_header, rows = bool(layout.header), [filled(layout.grid.row(n)) for n in layout.left_out]
        self.separator = layout.grid.separator  # for the printed program
        self.clutter = [row for row in rows if row[1:] or not any(c.key(row[0]) in c.labels for c in features)]

    def read(self, source: str | PathLike[str] | pd.DataFrame, **options: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The cells as written, and the features."""
        raw = source.copy() if isinstance(source, pd.DataFrame) else self._open(source, **options)
        names, features = name_columns([str(name) for name in raw.columns])[0], {}
        if not self.has_header and not any(name in self.names for name in names):
            names = self._by_position(len(names))
        for column in self.features:
            if len(found := matching(column.name, names)) != 1:
                raise Refusal(f"The new rows need one column called {column.name!r}, and have {len(found) or 'none'}.")
            cells = ["" if pd.isna(value) else as_cell(value) for value in raw.iloc[:, names.index(found[0])].tolist()]
            features[column.name] = column.read(*columns_of(pd.DataFrame(cells, raw.index, [column.name], object)))
        return raw, pd.DataFrame(features, raw.index)

    def _by_position(self, width: int) -> list[str]:
        return [name for name in self.names if name != self.target or width >= len(self.names)][:width]

    def _open(self, path: str | PathLike[str], **options: str) -> pd.DataFrame:
        grid, wanted = read_grid(path, **self.options | options), {fold(column.name) for column in self.features}
        rows = {0: list[Cell]()} | {n: r if (r := grid.row(n))[1:] else filled(r) for n in grid.sizes.index}
        shared = {n: len(wanted & set(map(fold, name_columns(rows[n])[0]))) for n in grid.sizes.index[:LOOK]}
        header = max(shared, key=shared.__getitem__, default=0) if self.has_header else 0
        names = name_columns(rows[header])[0] if header else self._by_position(grid.sizes.cells.max())
        needed = max((j + 1 for j, name in enumerate(names) if fold(name) in wanted), default=0)
        clutter = {tuple(row) for row in [*self.clutter, filled(rows[header])] if row}
        # In a file of one column, an empty line is a row with a gap.
        rows = {n: r for n, r in rows.items() if n > header and (r or len(names) == 1) and (*filled(r),) not in clutter}
        for n, row in rows.items():
            if 0 < len(row) < needed or filled(row[len(names) :]):
                raise Refusal(f"Row {n} has {len(row)} cells where {len(names)} are expected. Correct the row.")
        if not rows:
            raise Refusal("The file has no row of data under its names.")
        return pd.DataFrame([(row + [""] * len(names))[: len(names)] for row in rows.values()], [*rows], names, object)
