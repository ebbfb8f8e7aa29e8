/** The Python functions with which a script changes values and computes with them. */

export const FOR_CHANGES = `
def leaves(cell):
    """All the values within a cell as Python's own, with None for each that is missing."""
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, (list, tuple, collections.deque)):
        return [leaf for item in cell for leaf in leaves(item)]
    return [None if pd.isna(cell) else cell]

def text_of(value):
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    assert isinstance(value, (str, bytes)), f"deckle has other text for {value!r}"
    return value.decode() if isinstance(value, bytes) else value

def series(cells, dtype):
    """Some cells as a series of this type, with its rows numbered from 0."""
    values = leaves(cells)
    if dtype == "string":
        values = [None if value is None else text_of(value) for value in values]
    return pd.Series(values, dtype=dtype)

def items_of(cells, dtype):
    """The items of ragged rows as a series, whose index holds the row of each."""
    rows = [[] if is_absent(cell) else leaves(cell) for cell in cells]
    return series(rows, dtype).set_axis(np.repeat(np.arange(len(rows)), lengths(rows)))

def with_items(cells, items):
    """Ragged rows of the same sizes, which hold these items."""
    rows = grouped(cells_of(items), lengths(cells))
    return [None if is_absent(cell) else row for cell, row in zip(cells, rows)]

def stored_in(matrix):
    stored = matrix.tocoo(copy=True)
    stored.sum_duplicates()
    return stored

def entries_of(matrix, dtype):
    """The stored entries of a sparse matrix as a series, whose index holds the row of each."""
    stored = stored_in(matrix)
    return pd.Series(stored.data, stored.row).astype(dtype)

def with_entries(matrix, data):
    """A sparse matrix with these values in place of its stored entries."""
    stored = stored_in(matrix)
    return scipy.sparse.csr_array((data, (stored.row, stored.col)), matrix.shape)

def by_row(array, dtype):
    """The elements of an array as a series, whose index holds the row of each."""
    owners = np.repeat(np.arange(len(array)), np.prod(array.shape[1:]))
    return pd.Series(array.ravel(), owners, dtype)

def per_row(cells, items, figure, of_none=None):
    """A figure of each row's items. That of a missing row is missing."""
    absent = np.array([is_absent(cell) for cell in cells], bool)
    items = items.astype("boolean") if items.dtype == bool else items.dropna()
    figures = items.groupby(level=0).agg(figure).reindex(range(len(absent)))
    return (figures if of_none is None else figures.fillna(of_none)).mask(absent)

def where(test, if_true, if_false, dtype):
    chosen, other = (pd.Series(values, test.index, dtype) for values in (if_true, if_false))
    return chosen.where(test, other)

def whole(cell):
    """A cell as a key that compares by value, with None for whatever is missing."""
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(cell, dict):
        return frozenset((name, whole(own)) for name, own in cell.items() if not is_absent(own))
    if isinstance(cell, (list, tuple)):
        return tuple(map(whole, cell))
    return None if pd.isna(cell) else cell

def edited(cells, rows, values):
    """A copy of some cells, with these values in these rows."""
    is_array = isinstance(cells, np.ndarray) and cells.dtype.kind in "biufc"
    fits = is_array and np.asarray(values).dtype != object
    cells = cells.copy() if fits else list(cells)
    for row, value in zip(rows, values):
        cells[row] = value
    return cells

def edited_matrix(matrix, rows, values):
    order = np.arange(matrix.shape[0])
    order[rows] = len(order) + np.arange(len(rows))
    return scipy.sparse.vstack([matrix, values], format="csr")[order]

def edited_series(cells, rows, value):
    """A copy of a series with this value in these rows, in a type that holds it."""
    if pd.isna(value):
        cells = cells.convert_dtypes() if cells.dtype.kind in "biu" else cells
    elif cells.dtype == "category" and value not in cells.cat.categories:
        cells = cells.cat.add_categories([value])
    elif isinstance(cells.dtype, pd.DatetimeTZDtype):
        value = pd.Timestamp(value, tz="UTC")
    cells = cells.copy()
    cells.iloc[rows] = value
    return cells

def edited_table(table, name, rows, value):
    """An Arrow table with this value in some rows of a column. Decimals take the value's type."""
    cells, kind = table[name].to_pylist(), table[name].type
    if isinstance(value, np.datetime64):
        value = pa.array(np.array([value])).cast(kind)[0].as_py()
    elif value is not None and (pa.types.is_decimal(kind) or pa.types.is_null(kind)):
        cells, kind = [None if cell is None else type(value)(f"{cell:f}") for cell in cells], None
    column = pa.array(edited(cells, rows, [value] * len(rows)), kind)
    return table.set_column(table.column_names.index(name), name, column)
`;
