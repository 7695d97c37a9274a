"""Parquet files, laid out as a sheet so that labels, IDs and matrices are found as in any other file."""

from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mds_core.data.read_options import ReadOptions
from mds_core.errors import InputError
from mds_core.reading import sizes
from mds_core.reading.formats import oversize
from mds_core.reading.formats.lists import holds_vectors, vectors_in
from mds_core.reading.grid import Sheet, grid_of
from mds_core.reading.structure import summaries


def parquet_sheet(content: bytes, options: ReadOptions) -> Sheet:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        rows, columns = file.metadata.num_rows, file.metadata.num_columns
        sizes.check_grid(rows, columns)
        if nested := [
            field.name
            for field in file.schema_arrow
            if pa.types.is_nested(field.type) and not holds_vectors(field.type)
        ]:
            raise InputError(
                f"Column '{nested[0]}' holds records or lists of text. Give each value a column of its own."
            )
        if oversize.could_have_too_many_cells(rows, columns):
            top = _table(file, oversize.rows_to_read(columns))
            oversize.check_table(arrow_sheet(top), rows - len(top) - summaries.EDGE, options)
        return arrow_sheet(_table(file, rows))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"The Parquet file cannot be read: {error}") from error


def _table(file: Any, rows: int) -> Any:
    """In batches, since a long text that is saved once may stand in every row."""
    about = file.metadata
    sizes.check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    batches, size, step = [], 0, min(max(rows, 1), 4096)
    for batch in islice(file.iter_batches(batch_size=step), -(-rows // step)):
        batches.append(batch)
        sizes.check_unpacked(size := size + batch.nbytes)
    return pa.Table.from_batches(batches, file.schema_arrow)


def arrow_sheet(table: Any) -> Sheet:
    """An Arrow table, with its names as the first row."""
    # pandas saves its index after the other columns, or only as a start and a step.
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = sorted(zip(table.column_names, table.columns, strict=True), key=lambda named: named[0] not in index)
    for run in index:
        if isinstance(run, dict) and (run["name"] or run["start"]):
            numbers = run["start"] + run["step"] * np.arange(len(table))
            columns.insert(0, (str(run["name"] or ""), pa.chunked_array([numbers])))
    saved, texts = np.full((len(columns), len(table) + 1), np.nan), [pa.array([], pa.string())]
    size, vectors = 0, {}
    for position, (name, column) in enumerate(columns):
        texts.append(pa.array(["" if name.startswith("__index_level_") else name], pa.string()))
        if holds_vectors(column.type):
            found = vectors_in(column.combine_chunks(), name)
            vectors[position] = np.vstack([np.full(found.shape[1], np.nan), found])
            column = pa.chunked_array([pa.repeat("[vector]", len(table))])
        if any(test(column.type) for test in (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal)):
            saved[position, 1:] = column.cast(pa.float64(), safe=False).to_numpy()
            # Long IDs lose digits as floats.
            if not pa.types.is_integer(column.type) or not (np.abs(saved[position]) > 2**53).any():
                column = pa.chunked_array([pa.nulls(len(table), pa.string())])
        column.validate(full=True)
        for chunk in column.chunks:
            texts.append(chunk.cast(pa.string()))
            if pa.types.is_timestamp(chunk.type):
                texts[-1] = pc.replace_substring_regex(texts[-1], r"( 00:00:00)?\.0+$", "")
            sizes.check_unpacked(size := size + texts[-1].nbytes * (chunk.null_count < len(chunk)))
    grid = grid_of(pa.concat_arrays(texts), np.arange(1, len(table) + 2), saved.ravel())
    # Under a name, an index of numbers would pass for a variable.
    is_named = len(index) == 1 and (index[0]["name"] if isinstance(index[0], dict) else grid.filled[0, 0])
    is_key = is_named and len(np.unique(saved[0, 1:])) == len(table)
    return Sheet(grid, header_row=1, label_column=1 if is_key else None, vectors=vectors)
