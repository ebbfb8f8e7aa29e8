/** The Python functions that a script may call. It defines only those that it does call. */
import { FOR_CHANGES } from "./changes/helpers";

const SOURCE = String.raw`
def unpacked(path, folder):
    """The path of what is inside gzip, zstd or a zip of one file."""
    with open(path, "rb") as file:
        start = file.read(4)
    if start[:2] == b"\x1f\x8b":
        packed = gzip.open(path)
    elif start[1:] in (b"\xb5\x2f\xfd", b"\x2a\x4d\x18"):
        packed = importlib.import_module("pyarrow").input_stream(path, compression="zstd")
    elif start == b"PK\x03\x04":
        archive = zipfile.ZipFile(path)
        names = [name for name in archive.namelist() if not re.search("^__MACOSX/|/$", name)]
        if len(names) > 1 or names[0].endswith(".npy"):
            return path
        packed = archive.open(names[0])
    else:
        return path
    with packed, tempfile.NamedTemporaryFile(dir=folder, delete=False) as plain:
        shutil.copyfileobj(packed, plain)
    return unpacked(plain.name, folder)

def find(found, *keys):
    """What stands under these keys, among dictionaries, lists, arrays and objects."""
    for key in keys:
        if isinstance(found, np.ndarray) and found.dtype == object:
            found = found.tolist()
        if isinstance(found, dict):
            names = (name.decode("latin1") if isinstance(name, bytes) else name for name in found)
            found = dict(zip(map(str, names), found.values()))[key]
        elif not isinstance(found, (list, tuple, collections.deque)):
            own = getattr(found, "__dict__", {})
            found = own[key] if key in own and not hasattr(found, "files") else found[key]
        elif key.isdigit() and not any(isinstance(item, dict) and key in item for item in found):
            found = found[int(key)]
        else:
            found = [(record or {}).get(key) for record in found]
    return found[()] if getattr(found, "shape", None) == () else found

def take(values, rows):
    return values[rows] if hasattr(values, "shape") else [values[row] for row in rows]

def read(dataset, rows):
    """Some rows of an HDF5 or Zarr array. Neighbours are read together."""
    runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1) if len(rows) else []
    return np.concatenate([dataset[:0], *(dataset[run[0] : run[-1] + 1] for run in runs)])

def read_text(dataset, rows):
    """Some rows of HDF5 strings as text, and of references as their objects' paths."""
    def text(value):
        if isinstance(value, h5py.Reference):
            return root[value].name if value else ""
        return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value
    return np.frompyfunc(text, 1, 1)(read(dataset, rows))

def decode(node, rows):
    """Some rows of a column that HDF5 holds in parts, as AnnData and deckle write it."""
    if isinstance(node, h5py.Group):
        kind = node.attrs.get("encoding-type", node.attrs.get("h5sparse_format"))
        kind = kind.decode() if isinstance(kind, bytes) else kind
    elif isinstance(node.attrs.get("categories"), h5py.Reference):
        kind, node = "categorical", {"codes": node, "categories": root[node.attrs["categories"]]}
    else:
        return (read_text if h5py.check_string_dtype(node.dtype) else read)(node, rows)
    if kind == "ragged":
        return split(decode, node["values"], between(node["pointers"])[rows])
    if kind == "categorical":
        categories = decode(node["categories"], np.arange(len(node["categories"])))
        return np.array([*categories, None], dtype=object)[read(node["codes"], rows)]
    if kind.startswith("nullable"):
        values, mask = decode(node["values"], rows), read(node["mask"], rows)
        if isinstance(values, np.ndarray):
            return np.where(mask, None, values.astype(object))
        return [None if is_missing else value for value, is_missing in zip(values, mask)]
    if kind == "dataframe":
        names = [*np.ravel(node.attrs.get("_index", [])), *node.attrs["column-order"]]
        return zipped({name: decode(node[name], rows) for name in names})
    shape = tuple(node.attrs.get("shape", node.attrs.get("h5sparse_shape")))
    matrix = scipy.sparse.csc_array if kind.startswith("csc") else scipy.sparse.csr_array
    return matrix((node["data"][:], node["indices"][:], node["indptr"][:]), shape).tocsr()[rows]

def between(pointers):
    """The start and the stop of each row."""
    pointers = np.asarray(pointers, dtype=np.int64).ravel()
    return np.c_[pointers[:-1], pointers[1:]]

def split(reader, values, spans):
    """The items of each span."""
    places = np.concatenate([np.arange(0), *(np.arange(start, stop) for start, stop in spans)])
    return grouped(reader(values, places), spans[:, 1] - spans[:, 0])

def zipped(columns):
    return [dict(zip(columns, cells)) for cells in zip(*columns.values())]

def by_rows(entries):
    """A COO matrix as CSR, with each row's entries as they are stored."""
    order = np.argsort(entries.row, kind="stable")
    pointers = np.searchsorted(entries.row[order], np.arange(entries.shape[0] + 1))
    parts = (entries.data[order], entries.col[order], pointers)
    return scipy.sparse.csr_array(parts, entries.shape)

def as_sparse(cells, width):
    """Records of indices and data as a matrix."""
    parts = (flat(field(cells, "data")), flat(field(cells, "indices")))
    pointers = np.cumsum([0, *lengths(field(cells, "data"))])
    return scipy.sparse.csr_array((*parts, pointers), (len(cells), width))

def cells_of(values):
    """A pandas column or frame as a list, with None for what is missing."""
    if isinstance(values, np.ndarray):
        return values
    if values.ndim > 1:
        frame = values.reset_index(names=values.index.name or "_index")
        return zipped({name: cells_of(cells) for name, cells in frame.items()})
    return values.astype(object).where(values.notna(), None).tolist()

def is_absent(cell):
    return cell is None or isinstance(cell, float) and cell != cell

def lengths(cells):
    shapes = ([0] if is_absent(cell) else getattr(cell, "shape", None) for cell in cells)
    return [shape[0] if shape else len(cell) for shape, cell in zip(shapes, cells)]

def sizes_of(cells):
    return [None if is_absent(cell) else size for cell, size in zip(cells, lengths(cells))]

def flat(cells):
    """The items of all cells, end to end."""
    return [item for cell in cells if not is_absent(cell) for item in cell]

def entries(rows):
    """The stored entries of each row of a sparse matrix."""
    return [zipped({"indices": row.indices, "data": row.data}) for row in rows]

def repeated(cells, sizes):
    return [cell for cell, size in zip(cells, sizes) for _ in range(size)]

def grouped(cells, sizes):
    return [cells[stop - size : stop] for size, stop in zip(sizes, np.cumsum(sizes))]

def pick(values, axis, at):
    """One position on an axis, or a list of positions."""
    if is_absent(values):
        return None
    if getattr(values, "ndim", 0) > axis and (axis > 0 or hasattr(values, "nnz")):
        picked = values[(slice(None),) * axis + (at,)]
        if not hasattr(picked, "nnz"):
            return picked
        picked.sum_duplicates()
        return picked if isinstance(at, list) else picked.toarray()
    if axis > 0:
        return [pick(value, axis - 1, at) for value in values]
    if isinstance(at, list):
        return [values[position] for position in at]
    return values[at] if -len(values) <= at < len(values) else None

def field(values, name):
    """One field of records, however deep they lie."""
    if is_absent(values):
        return None
    if isinstance(values, dict):
        return {str(key): value for key, value in values.items()}.get(name)
    if isinstance(values, tuple) and not isinstance(values[0], dict):  # an entry of Arrow's map
        return values[name == "value"]
    if getattr(getattr(values, "dtype", None), "names", None):
        return values[name]
    return [field(value, name) for value in values]

def json_values(text):
    """Each of the values that follow one another, on a line each or not."""
    decoder, space, values, end = json.JSONDecoder(strict=False), re.compile(r"\s*"), [], 0
    while (start := space.match(text, end).end()) < len(text):
        value, end = decoder.raw_decode(text, start)
        values.append(value)
    return values

def without(value, words):
    """A JSON value with None for each of these words."""
    if isinstance(value, dict):
        return {key: without(item, words) for key, item in value.items()}
    if isinstance(value, list):
        return [without(item, words) for item in value]
    text = value if isinstance(value, str) else json.dumps(value)
    return None if text.strip() in words else value

def number(text, dtype, thousands="", decimal="."):
    """The value of a cell in a column of numbers or booleans."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").replace("\u2013", "-")
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text)
    text = text.replace(unicodedata.normalize("NFKC", thousands), "").replace(decimal, ".")
    text = {"true": "1", "false": "0"}.get(text.lower(), text)
    return np.dtype(dtype).type(float(text) if "float" in dtype else int(fractions.Fraction(text)))

def is_day_first(texts):
    """Whether any date of a column starts with a number that no month has."""
    return any(re.match(r"\s*(1[3-9]|[23]\d)[-/.]\d", str(text)) for text in texts)

def moment(text, day_first):
    """The time in UTC that a cell spells."""
    order = r"\3-\2-\1" if day_first else r"\3-\1-\2"
    time = pd.Timestamp(re.sub(r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})", order, text))
    return time.tz_convert(None) if time.tz else time

def parsed(cells, missing, parse, *how):
    """The value of each cell, or None where it is one of the words for a missing one."""
    texts = ("" if cell is None or cell is pd.NA else str(cell).strip() for cell in cells)
    return [None if text in missing else parse(text, *how) for text in texts]
`;

/** Each function's source, by its name. */
export const HELPERS: ReadonlyMap<string, string> = new Map(
  (SOURCE + FOR_CHANGES)
    .trim()
    .split("\n\n")
    .map((source) => [source.slice("def ".length, source.indexOf("(")), source]),
);
