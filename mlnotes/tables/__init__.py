"""From a file as people save it to X and y (chapter 13).

`text` and `workbook` turn a file into a grid of cells, `layout` finds the table in that grid, `numbers` and
`columns` decide what each column holds, and `read` assembles a `Table`.
"""

from .read import column_names, read_table
from .table import Table

__all__ = ["Table", "column_names", "read_table"]
