"""The benchmark's jobs in native Python: the floor, and the reference for the answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import h5py
import numpy as np
import pyarrow.csv
import pyarrow.parquet
from host import Finished, Task, answer, serve
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]


@dataclass
class Figures:
    values: list[float]


Result = Figures | list[Any]


def figures(values: Array, zeros: int = 0) -> Figures:
    """Count, min, max, mean and std, with `zeros` more values that are not stored."""
    low, high, mean = float(values.min()), float(values.max()), float(values.mean())
    if zeros == 0:
        return Figures([values.size, low, high, mean, float(values.std())])
    count = values.size + zeros
    mean *= values.size / count
    variance = float(np.square(values).sum()) / count - mean**2
    return Figures([count, min(low, 0), max(high, 0), mean, variance**0.5])


def items_of(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The pointers of these runs, and the positions of their items."""
    pointers = np.concatenate([[0], np.cumsum(ends - starts)])
    return pointers, np.repeat(starts - pointers[:-1], ends - starts) + np.arange(pointers[-1])


def take_runs(starts: Array, ends: Array, columns: list[Any], task: Task) -> list[Array]:
    """The pointers and the items of these runs, from arrays or HDF5 datasets."""
    pointers = np.concatenate([[0], np.cumsum(ends - starts)])
    if task["job"] == "first":
        return [pointers, *(column[: pointers[-1]] for column in columns)]
    if task.get("strategy") != "slices":
        _, items = items_of(starts, ends)
        return [pointers, *(column[:].take(items, axis=0) for column in columns)]
    results = [np.empty((pointers[-1], *column.shape[1:]), column.dtype) for column in columns]
    for column, result in zip(columns, results, strict=True):
        for k in np.argsort(starts):
            result[pointers[k] : pointers[k + 1]] = column[starts[k] : ends[k]]
    return [pointers, *results]


def take_groups(stored: Any, columns: list[Any], task: Task) -> list[Array]:
    rows = task["rows"]
    offsets = stored[: len(rows) + 1] if task["job"] == "first" else stored[:]
    return take_runs(offsets[rows], offsets[rows + 1], columns, task)


def group_rows(codes: Array) -> tuple[Array, list[int]]:
    """The codes in order of first appearance, and the sizes of their groups of rows."""
    order = np.argsort(codes, kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(codes))[:-1])
    found = sorted((rows for rows in groups if len(rows)), key=lambda rows: int(rows[0]))
    return codes[[rows[0] for rows in found]], [len(rows) for rows in found]


def groups(task: Task) -> Result:
    with h5py.File(task["path"]) as file:
        if task["job"] == "stats":
            return figures(file["1"][:])
        pointers, ids, positions = take_groups(file["pointers"], [file["0"], file["1"]], task)
        return [pointers, ids, pointers, positions]


def cells(task: Task) -> Result:
    with h5py.File(task["path"]) as file:
        x = file["X"]
        if task["job"] == "stats":
            return figures(x["data"][:], int(x.attrs["shape"].prod() - x["data"].size))
        if task["job"] == "group":
            column = file[task["group"]]
            codes, sizes = group_rows(column["codes"][:])
            return [column["categories"].asstr()[:][codes], sizes]
        if task["job"] == "columns":
            names = list(file["var/_index"][:])
            arrays = (x["data"][:], x["indices"][:], x["indptr"][:])
            matrix = sparse.csr_matrix(arrays, x.attrs["shape"])
            wanted = [names.index(name.encode()) for name in task["columns"]]
            return list(matrix[:, wanted].toarray().T)
        return take_groups(x["indptr"], [x["indices"], x["data"]], task)


def people(task: Task) -> Result:
    with np.load(task["path"], allow_pickle=True) as file:
        if task["job"] == "stats":
            return figures(file["keypoints3d"])
        starts, ends = file["optional"].item()["frame_range"][task["rows"]].T
        return take_runs(starts, ends, [file["keypoints3d"]], task)


def sparse_matrix(task: Task) -> Result:
    if task["job"] == "stats":
        with np.load(task["path"]) as file:
            data = file["data"]
            return figures(data, int(file["shape"].prod() - data.size))
    matrix = sparse.load_npz(task["path"])[task["rows"]]
    return [matrix.indptr, matrix.indices, matrix.data]


def dense(task: Task) -> Result:
    array = np.load(task["path"], mmap_mode="r")
    return figures(array) if task["job"] == "stats" else [array.take(task["rows"], axis=0)]


def read_parquet(path: str, names: list[str], first: bool) -> Any:
    file = pyarrow.parquet.ParquetFile(path)
    return next(file.iter_batches(100, columns=names)) if first else file.read(names)


def read_csv(path: str, names: list[str], first: bool) -> Any:
    options = {
        "parse_options": pyarrow.csv.ParseOptions(newlines_in_values=True),
        "convert_options": pyarrow.csv.ConvertOptions(include_columns=names),
    }
    if not first:
        return pyarrow.csv.read_csv(path, **options)
    blocks = pyarrow.csv.ReadOptions(block_size=1 << 15, use_threads=False)
    return pyarrow.csv.open_csv(path, blocks, **options).read_next_batch()


def sentences(task: Task) -> Result:
    job: str = task["job"]
    names: dict[str, list[str]] = {
        "stats": [task["stats"]],
        "columns": task["columns"],
        "group": [task["group"]],
    }
    read = read_csv if task["file"].endswith(".csv") else read_parquet
    table = read(task["path"], names.get(job) or task["read"], job == "first")
    if job == "stats":
        return figures(table[0].to_numpy())
    if job == "group":
        labels = table[0].combine_chunks().dictionary_encode()
        codes, sizes = group_rows(labels.indices.to_numpy().astype(np.int16))
        return [labels.dictionary.take(codes), sizes]
    return list((table if job == "columns" else table.take(task["rows"])).columns)


READERS: dict[str, Callable[[Task], Result]] = {
    "csr.h5": groups,
    "csr-gzip.h5": groups,
    "cells.h5ad": cells,
    "people.npz": people,
    "sparse.npz": sparse_matrix,
    "dense.npy": dense,
    "sentences.parquet": sentences,
    "sentences.csv": sentences,
}


def length(path: str) -> int:
    """The number of rows in a file's main table."""
    if path.endswith((".h5", ".h5ad")):
        with h5py.File(path) as file:
            return len(file["X/indptr" if "X" in file else "pointers"]) - 1
    if path.endswith(".npz"):
        with np.load(path) as file:
            return int(file["shape"][0] if "shape" in file else file["__data_len__"])
    if path.endswith(".npy"):
        return len(np.load(path, mmap_mode="r"))
    return len((read_csv if path.endswith(".csv") else read_parquet)(path, ["id"], False))


def load(task: Task) -> Task:
    return {**task, "rows": np.array(task["rows"], np.int64)}


def run(task: Task) -> Finished:
    result = READERS[task["file"]](task)
    if isinstance(result, Figures):
        return Finished(lambda: {"figures": result.values, "bytes": 0})
    return Finished(lambda: answer(result))


if __name__ == "__main__":
    serve(run, load, length=length)
