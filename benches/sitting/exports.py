"""Exports of some rows by each format's Python library, and what it finds in an export."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import h5py
import numpy as np
import pyarrow.csv
import pyarrow.parquet
from floor import Array, items_of, read_csv
from host import Answer, Reply, Task, answer
from scipy import sparse

# The columns of the sentences. To pyarrow, an empty list means all.
ALL: list[str] = []
# The level at which deckle deflates an npz, in src/format/zip.rs.
NPZ_LEVEL = 2


def random_half(length: int) -> Array:
    """The rows that a hash of their numbers keeps, as in sitting/deckle.mjs."""
    mixed = np.arange(length, dtype=np.uint32) * np.uint32(0x9E3779B1)
    return np.flatnonzero((mixed ^ (mixed >> 15)) * np.uint32(0x85EBCA77) < 2**31)


def save_npz(output: str, entries: dict[str, Any]) -> None:
    """As numpy.savez_compressed does it, which has no choice but the much slower level 6."""
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=NPZ_LEVEL) as archive:
        for name, value in entries.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, value)


def groups(path: str, rows: Array, output: str) -> None:
    with h5py.File(path) as source, h5py.File(output, "w") as file:
        stored = source["pointers"][:]
        pointers, items = items_of(stored[rows], stored[rows + 1])
        arrays = {name: source[name][:].take(items, axis=0) for name in ("0", "1")}
        arrays |= {"pointers": pointers, "is_index_value": source["is_index_value"][:]}
        for name, array in arrays.items():
            filters = {"compression": source[name].compression, "shuffle": source[name].shuffle}
            file.create_dataset(name, data=array, **filters)


def cells(path: str, rows: Array, output: str) -> None:
    # Importing it takes seconds, which the other files' trials are spared. A warm-up does it.
    import anndata

    anndata.read_h5ad(path)[rows].write_h5ad(output, compression="gzip")


def people(path: str, rows: Array, output: str) -> None:
    with np.load(path, allow_pickle=True) as file:
        entries = dict(file)
    pointers, items = items_of(*entries["optional"].item()["frame_range"][rows].T)
    entries |= {name: entries[name][items] for name in ("bbox_xywh", "keypoints3d")}
    entries |= {
        "__data_len__": len(rows),
        "__instance_num__": len(items),
        # deckle writes out this default.
        "keypoints3d_convention": "human_data",
        "image_path": entries["image_path"][rows],
        "smpl": {name: values[items] for name, values in entries["smpl"].item().items()},
        "optional": {"frame_range": np.c_[pointers[:-1], pointers[1:]]},
    }
    save_npz(output, entries)


def sparse_matrix(path: str, rows: Array, output: str) -> None:
    matrix = sparse.load_npz(path)[rows]
    names = ("indices", "indptr", "shape", "data")
    save_npz(output, {"format": b"csr", **{name: getattr(matrix, name) for name in names}})


def dense(path: str, rows: Array, output: str) -> None:
    np.save(output, np.load(path, mmap_mode="r").take(rows, axis=0))


def parquet(path: str, rows: Array, output: str) -> None:
    pyarrow.parquet.write_table(pyarrow.parquet.ParquetFile(path).read().take(rows), output)


def csv(path: str, rows: Array, output: str) -> None:
    pyarrow.csv.write_csv(read_csv(path, ALL, False).take(rows), output)


WRITERS: dict[str, Callable[[str, Array, str], None]] = {
    "csr.h5": groups,
    "csr-gzip.h5": groups,
    "cells.h5ad": cells,
    "people.npz": people,
    "sparse.npz": sparse_matrix,
    "dense.npy": dense,
    "sentences.parquet": parquet,
    "sentences.csv": csv,
}


class Half:
    def __init__(self, task: Task) -> None:
        self.task = task

    def half(self, _: None) -> Reply:
        WRITERS[self.task["file"]](self.task["path"], self.task["rows"], self.task["output"])
        return lambda: answer([])


def leaves(value: Any) -> Iterator[Any]:
    """The names and the arrays within an npz, or within a dictionary that it has pickled."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.item()
    if hasattr(value, "keys"):
        for name in sorted(value):
            yield [name]
            yield from leaves(value[name])
    else:
        array = np.atleast_1d(value)
        yield array.astype(str) if array.dtype.kind == "S" else array


def contents(path: str) -> Iterator[Any]:
    """A file's values, and the way in which they are compressed."""
    if path.endswith((".h5", ".h5ad")):
        with h5py.File(path) as file:
            for name, dataset in sorted(file.get("X", file).items()):
                yield [name, str((dataset.compression, dataset.compression_opts, dataset.shuffle))]
                yield dataset[:]
            if "obs" in file:
                from anndata.io import read_elem

                for frame in (read_elem(file["obs"]), read_elem(file["var"])):
                    yield from frame.reset_index().astype(str).to_numpy().T
    elif path.endswith(".npz"):
        with ZipFile(path) as archive, np.load(path, allow_pickle=True) as file:
            yield sorted({member.compress_type for member in archive.infolist()})
            yield from leaves(file)
    elif path.endswith(".npy"):
        yield np.load(path)
    elif path.endswith(".csv"):
        yield from read_csv(path, ALL, False).columns
    else:
        file = pyarrow.parquet.ParquetFile(path)
        yield [file.metadata.row_group(0).column(0).compression]
        yield from file.read().columns


def read_back(path: str) -> Answer:
    return {**answer(contents(path)), "bytes": os.path.getsize(path)}
