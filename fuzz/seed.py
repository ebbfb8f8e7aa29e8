"""Fill a folder with small files for a fuzz target to start from: seed.py TARGET FOLDER"""

from __future__ import annotations

import collections
import contextlib
import gzip
import io
import pickle
import shutil
import sys
import tarfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

FIXTURES = Path(__file__).parent.parent / "tests" / "fixtures"
LARGEST_BYTES = 16_000

GRID = np.arange(24, dtype=">i2").reshape(2, 3, 4)
ARRAYS: list[Any] = [
    GRID,
    np.asfortranarray(GRID),
    GRID.transpose(1, 0, 2),
    np.array(["é", "ab"]),
    np.array([b"a", b"\xff"]),
    np.array([1, 2], "M8[ms]"),
    np.ones((2, 2), [("a", "c8"), ("b", [("c", "U2"), ("d", "f2", (2,))])], order="F"),
    np.array([[[1], None], [[2, 3], []]], object),
    np.array([(1, "a")], [("n", "i4"), ("s", "O")]),
]


def pickles(folder: Path) -> None:
    values = [
        *ARRAYS,
        [{"a": 1, "b": [GRID, GRID[:1]]}, None, {"a": 2.5}],
        {1: 2**70, (b"k", None): {3}, "s": [np.float32(1), 1j], "p": Path("a")},
        collections.OrderedDict(a=collections.deque("ab"), b=bytearray(b"\xff")),
    ]
    for number, value in enumerate(values):
        for protocol in (0, 2, 5):
            (folder / f"{number}-{protocol}.pkl").write_bytes(pickle.dumps(value, protocol))


def npys(folder: Path) -> None:
    for number, array in enumerate(ARRAYS):
        np.save(folder / f"{number}.npy", array)
    np.savez(folder / "stored.npz", a=GRID, b=ARRAYS[3])


def hdf5s(folder: Path) -> None:
    codecs: list[Any] = [
        {"compression": "gzip", "shuffle": True, "fletcher32": True},
        {"compression": "lzf"},
        {"scaleoffset": 0},
        {"maxshape": (None, 8)},
        {"maxshape": (None, None)},
        hdf5plugin.Zstd(),
        hdf5plugin.LZ4(),
        hdf5plugin.Bitshuffle(),
        *(hdf5plugin.Blosc(name) for name in ("blosclz", "lz4", "zstd", "zlib")),
    ]
    rows = np.arange(400, dtype="i4").reshape(50, 8) // 7
    for version in ("earliest", "latest"):
        for number, codec in enumerate(codecs):
            with h5py.File(folder / f"{number}-{version}.h5", "w", libver=version) as file:
                file.create_dataset("a", data=rows, chunks=(32, 8), **codec).attrs["n"] = "é"


def texts(folder: Path) -> None:
    table = 'Title\r\n\r\nid;"a ""b""";x\r\n007;"two\nlines";1,5\r\n2;;NA\r\n'
    (folder / "semicolons.csv").write_text(table, "utf-8-sig")
    (folder / "wide.csv").write_text(table, "utf-16")
    (folder / "bars.csv.gz").write_bytes(gzip.compress(b"1|2e3|true\n2|nan|false\n"))
    (folder / "nested.json").write_text('[{"a": [[1], []], "b": {"c": "\\u00e9"}}, {"a": NaN}]')


def arrow_tables() -> list[Any]:
    """A table for each type, so that each file is small and a change to any byte matters."""
    words = ["a", None, "a text that is too long for a view", "a"]
    lists = [[1, None], None, [3, 4], [5, 6]]
    plain = (pa.int8(), pa.uint64(), pa.float32(), pa.date32(), pa.timestamp("ns", "Asia/Tokyo"))
    nested = (pa.list_(pa.int32()), pa.list_(pa.int64(), 2), pa.large_list_view(pa.int16()))
    point = pa.struct({"x": pa.bool_(), "tags": pa.list_(pa.string())})
    columns = [
        *(pa.array([1, None, 3, 3], kind) for kind in plain),
        *(pa.array(words, kind) for kind in (pa.string(), pa.large_binary(), pa.string_view())),
        *(pa.array(lists, kind) for kind in nested),
        *(pa.array([Decimal("1.5"), None] * 2, pa.decimal128(digits, 2)) for digits in (5, 30)),
        pa.array(words, pa.dictionary(pa.int8(), pa.string(), ordered=True)),
        pa.array([b"ab", None] * 2, pa.binary(2)),
        pa.array([[{"x": True, "tags": words}, None], []] * 2, pa.list_(point)),
        pa.array([[("k", 1)], None] * 2, pa.map_(pa.string(), pa.int8())),
        pa.nulls(4),
    ]
    return [pa.table({"a": column}) for column in columns]


def parquets(folder: Path) -> None:
    encodings = ("DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY")
    codecs = ("snappy", "gzip", "zstd", "lz4", "brotli")
    for number, table in enumerate(arrow_tables()):
        layouts: list[Any] = [
            {"row_group_size": 3},
            {"data_page_version": "2.0", "store_schema": False, "use_dictionary": False},
            {"compression": codecs[number % len(codecs)], "use_deprecated_int96_timestamps": True},
            *(
                {"use_dictionary": False, "column_encoding": encoding, "store_schema": False}
                for encoding in (*encodings, "BYTE_STREAM_SPLIT")
            ),
        ]
        for position, layout in enumerate(layouts):
            options = {"compression": "none", "write_statistics": False, **layout}
            out = pa.BufferOutputStream()
            # Not every encoding suits every type.
            with contextlib.suppress(OSError, pa.ArrowException):
                pq.write_table(table, out, **options)
                (folder / f"{number}-{position}.parquet").write_bytes(out.getvalue())


def arrows(folder: Path) -> None:
    for number, table in enumerate(arrow_tables()):
        for suffix, begin in (("arrow", pa.ipc.new_file), ("arrows", pa.ipc.new_stream)):
            for codec in (None, ("lz4", "zstd")[number % 2]):
                path = folder / f"{number}-{codec}.{suffix}"
                options = pa.ipc.IpcWriteOptions(compression=codec)
                with begin(path, table.schema, options=options) as writer:
                    writer.write_table(table, max_chunksize=3)


def tars(folder: Path) -> None:
    array = io.BytesIO()
    np.save(array, GRID)
    files = {"cls": b"3", "txt": b"a", "json": b'{"a": [1]}', "npy": array.getvalue()}
    samples = {f"{key}.{suffix}": files[suffix] for key in ("a", "é" * 60) for suffix in files}
    classes = dict.fromkeys(["./cat/1.png", "./dog/2.png"], b"\x89PNG")
    for kind in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
        for number, members in enumerate((samples, classes)):
            with tarfile.open(folder / f"{number}-{kind}.tar", "w", format=kind) as archive:
                for name, content in members.items():
                    member = tarfile.TarInfo(name)
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))
                link = tarfile.TarInfo("dog/3.png")
                link.type, link.linkname = tarfile.SYMTYPE, "../cat/1.png"
                archive.addfile(link)


def matrices(folder: Path) -> None:
    bodies = {"integer": "1 1 5\n3 4 1", "real": "1 4 .5\n3 2 1e3", "pattern": "2 2\r\n2 2\n"}
    for field, body in bodies.items():
        header = f"%%MatrixMarket matrix coordinate {field} general\n% a comment\n3 4 2\n"
        (folder / f"{field}.mtx").write_text(header + body)


TARGETS: dict[str, tuple[Callable[[Path], None], set[str]]] = {
    "pickle": (pickles, {".pkl", ".pt"}),
    "npy": (npys, {".npy", ".npz", ".safetensors"}),
    "hdf5": (hdf5s, {".h5", ".h5ad"}),
    "text": (texts, {".csv", ".tsv", ".jsonl"}),
    "parquet": (parquets, {".parquet"}),
    "arrow": (arrows, {".arrow", ".stream"}),
    "tar": (tars, set()),
    "mtx": (matrices, set()),
}


def main() -> None:
    (write, suffixes), folder = TARGETS[sys.argv[1]], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    write(folder)
    for path in FIXTURES.glob("*/*"):
        if path.suffix in suffixes and path.stat().st_size <= LARGEST_BYTES:
            shutil.copy(path, folder)


if __name__ == "__main__":
    main()
