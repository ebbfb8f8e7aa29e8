"""Write one input of the benchmark of limits, and its right answers as answers.json.

Usage: make.py OUTDIR INPUT [--scale N]

--scale multiplies what the input is about: its rows, columns, keys, batches, files or list length.
"""

from __future__ import annotations

import argparse
import io
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet as pq
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

SEED = 20240301
ROW_GROUP = 100_000
# How many rows the jobs on folders read, at even distances, as in jobs.mjs.
SPREAD = 1000

Answers = dict[str, Any]
Writer = Callable[[Path, Generator, int], Answers]


def fingerprint(values: NDArray[Any]) -> list[int]:
    """The count of whole numbers, and a sum that depends on their order, as in jobs.mjs."""
    flat = values.ravel().astype(np.int64)
    return [flat.size, int((flat % 65521 * (np.arange(flat.size) % 1009 + 1)).sum())]


def first_seen_sizes(labels: NDArray[Any]) -> NDArray[np.int64]:
    """How often each label occurs, in order of first appearance."""
    _, firsts, counts = np.unique(labels, return_index=True, return_counts=True)
    return counts[np.argsort(firsts)]


def words(rng: Generator, count: int, length: int) -> list[str]:
    letters = rng.integers(ord("a"), ord("z") + 1, (count, length), np.uint8)
    return [row.tobytes().decode() for row in letters]


def sentences(rng: Generator, keys: NDArray[np.int64], length: int) -> pa.Array:
    """Text that differs only in its end, where it has its key, and so sorts as the keys do."""
    digits = pc.utf8_lpad(pa.array(keys).cast(pa.large_string()), 8, "0")
    start, space = (
        pa.scalar(text, pa.large_string()) for text in (words(rng, 1, length - 9)[0], " ")
    )
    return pc.binary_join_element_wise(start, digits, space)


def write_repeated(path: Path, rng: Generator, rows: int) -> Answers:
    """Twenty strings of 10 kB, which Parquet's dictionary stores once."""
    codes = pa.array(rng.integers(0, 20, rows, np.int32))
    text = pa.DictionaryArray.from_arrays(codes, words(rng, 20, 10_000))
    pq.write_table(pa.table({"text": text}), path, store_schema=False)
    return {"csv": len("text\n") + rows * 10_001}


def text_writer(length: int) -> Writer:
    def write(path: Path, rng: Generator, rows: int) -> Answers:
        """Sentences that are all different, but for two that come back a few times."""
        keys = rng.permutation(rows)
        keys[-5:] = keys[[1, 1, 1, 0, 0]]
        text = sentences(rng, keys, length)
        table = pa.table({"text": text})
        pq.write_table(table, path, row_group_size=ROW_GROUP // 10, compression="zstd")
        top = [[text[row].as_py(), count] for row, count in [(1, 4), (0, 3), (2, 1)]]
        return {
            "stats": [rows, rows - 5, top],
            "sort": fingerprint(np.argsort(keys, kind="stable")),
            "group": fingerprint(first_seen_sizes(keys)),
            "split": [rows, rows * (rows - 1) // 2],
            "sample": 6,
        }

    return write


def write_lopsided(path: Path, _: Generator, groups: int) -> Answers:
    """Groups of 10 points, and after them one of 2.4 MB for every 2,000."""
    large, points = max(groups // 2000, 2), 200_000
    sizes = np.r_[np.full(groups, 10), np.full(large, points)]
    pointers = np.r_[0, np.cumsum(sizes)]
    with h5py.File(path, "w") as file:
        file["pointers"] = pointers
        file["is_index_value"] = [False]
        xyz = file.create_dataset("0", (pointers[-1], 3), np.float32)
        xyz[: pointers[groups]] = np.zeros((pointers[groups], 3), np.float32)
        for k, start in enumerate(pointers[groups:-1]):
            xyz[start : start + points] = np.full((points, 3), k % 2, np.float32)
    last = np.full((points, 3), (large - 1) % 2)
    return {
        "export": [large, fingerprint(last)],
        "filter": fingerprint(groups + np.arange(1, large, 2)),
    }


def write_numbers(path: Path, rng: Generator, rows: int) -> Answers:
    """A plain table: a shuffled `id`, one of 100 labels, and a score."""
    ids = rng.permutation(rows).astype(np.int32)
    labels = rng.integers(0, 100, rows, np.int32)
    scores = rng.random(rows)
    np.savez(path, id=ids, label=labels, score=scores)
    order = np.argsort(scores, kind="stable")
    return {
        "listed": fingerprint(np.flatnonzero(ids % 4 == 0)),
        "filter": fingerprint(np.flatnonzero((scores > 0.5) & (labels < 30))),
        "chain": fingerprint(ids[rows // 100 :]),
        "sort": fingerprint(order),
        "restore": fingerprint(ids[order]),
        "group": fingerprint(first_seen_sizes(labels)),
        "split": [rows, rows * (rows - 1) // 2],
        "sample": int((np.bincount(labels) // 2 * 2).sum()),
        "stats": [rows, scores.min(), scores.max()],
        "select": fingerprint(np.arange(rows) * 7919 % rows),
        "check": [],
    }


def write_dense(path: Path, rng: Generator, rows: int) -> Answers:
    values = rng.standard_normal((rows, 16), np.float32)
    np.save(path, values)
    return {"filter": fingerprint(np.flatnonzero(values[:, 3] > 1))}


def write_long_list(path: Path, rng: Generator, items: int) -> Answers:
    """One list of nearly all the items, between short ones."""
    pointers = pa.array([0, 1, items - 2, items], pa.int32())
    lists = pa.ListArray.from_arrays(pointers, rng.integers(0, 100, items, np.int32))
    pq.write_table(pa.table({"items": lists}), path)
    return {"filter": fingerprint(np.array([1, 2]))}


def write_stream(path: Path, rng: Generator, batches: int) -> Answers:
    """An Arrow stream, which has no directory, in batches of 44 kB."""
    ids = rng.integers(0, 1 << 20, (batches, 2750))
    schema = pa.schema({"id": pa.int64(), "score": pa.float64()})
    with pa.ipc.new_stream(path, schema) as stream:
        for batch in ids:
            stream.write_batch(pa.record_batch([batch, rng.random(batch.size)], schema))
    return {"first": [ids.size, fingerprint(ids[0, :100])]}


def save_torch(path: Path, arrays: dict[str, NDArray[Any]]) -> None:
    """torch may be installed for another interpreter, which TORCH_PYTHON then names."""
    script = (
        "import pickle, sys, torch; arrays = pickle.load(sys.stdin.buffer); "
        "torch.save({name: torch.tensor(array) for name, array in arrays.items()}, sys.argv[1])"
    )
    interpreter = os.environ.get("TORCH_PYTHON", sys.executable)
    subprocess.run([interpreter, "-c", script, path], input=pickle.dumps(arrays), check=True)


def save_columns(path: Path, arrays: dict[str, NDArray[Any]]) -> None:
    match path.suffix:
        case ".safetensors":
            from safetensors.numpy import save_file

            save_file(arrays, path)
        case ".npz":
            np.savez(path, allow_pickle=False, **arrays)
        case ".pt":
            save_torch(path, arrays)
        case ".pkl":
            path.write_bytes(pickle.dumps(arrays))
        case ".h5":
            with h5py.File(path, "w") as file:
                file.update(arrays)
        case ".csv":
            pyarrow.csv.write_csv(pa.table(arrays), path)
        case ".jsonl":
            rows = pa.table(arrays).to_pylist()
            path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        case ".feather":
            pyarrow.feather.write_feather(pa.table(arrays), path)
        case ".parquet":
            pq.write_table(pa.table(arrays), path)


def wide_writer(rows: int) -> Writer:
    def write(path: Path, rng: Generator, columns: int) -> Answers:
        values = rng.integers(0, 1000, (columns, rows))
        save_columns(path, {f"c{k:06}": column for k, column in enumerate(values)})
        exported = [columns, fingerprint(values[:, -1])]
        return {"tour": [columns, fingerprint(values[::-2, 0]), exported], "export": exported}

    return write


def write_tall_chunks(path: Path, rng: Generator, rows: int) -> Answers:
    """A matrix that is chunked for reading by columns, so that a row needs 120 MB of chunks."""
    height, columns = min(rows, 100_000), 300
    sums = np.zeros(rows)
    with h5py.File(path, "w") as file:
        matrix = file.create_dataset(
            "X", (rows, columns), np.float32, chunks=(height, 1), compression=1
        )
        for column in range(columns):
            values = (rng.random(rows) < 0.05).astype(np.float32)
            matrix[:, column] = values
            sums += values
        file["id"] = np.arange(rows)
    return {"filter": fingerprint(np.flatnonzero(sums > 20))}


def write_keys(path: Path, rng: Generator, keys: int) -> Answers:
    """A tokenizer's vocabulary: one object, with a number at each key."""
    numbers = rng.permutation(keys)
    path.write_text(json.dumps({f"token{k}": int(number) for k, number in enumerate(numbers)}))
    return {"keys": [keys, int(numbers[-1])]}


def write_columns_first(path: Path, rng: Generator, cells: int) -> Answers:
    """AnnData whose matrix is stored by columns, with 200 entries in a row."""
    import anndata
    from scipy import sparse

    genes, each = 20_000, 200
    indices = np.arange(0, genes, genes // each) + rng.integers(0, genes // each, (cells, each))
    counts = rng.integers(1, 10, cells * each).astype(np.float32)
    pointers = np.arange(cells + 1) * each
    matrix = sparse.csr_matrix((counts, indices.ravel(), pointers), shape=(cells, genes))
    anndata.AnnData(matrix.tocsc()).write_h5ad(path)
    sums = counts.reshape(cells, each).sum(axis=1)
    return {
        "first": [fingerprint(matrix[:100].indices), fingerprint(matrix[:100].data)],
        "filter": fingerprint(np.flatnonzero(sums > 1000)),
        "export": fingerprint(matrix[::2].data),
    }


def write_labelled(path: Path, rng: Generator, rows: int) -> Answers:
    """Sentences of 60 letters, with a shuffled `id` to sort them by."""
    ids = rng.permutation(rows)
    vocabulary = pa.array(words(rng, 5000, 9))
    parts = [vocabulary.take(rng.integers(0, 5000, rows)) for _ in range(6)]
    numbers = np.arange(rows)
    table = pa.table({"id": ids, "row": numbers, "text": pc.binary_join_element_wise(*parts, " ")})
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=ROW_GROUP)
    else:
        with pa.output_stream(path) as stream:
            pyarrow.csv.write_csv(table, stream)
    return {"shuffle": fingerprint(np.argsort(ids)), "twenty": fingerprint(numbers)}


def shard_writer(rows: int) -> Writer:
    def write(path: Path, rng: Generator, shards: int) -> Answers:
        """Shards in which each row's `id` is its number in the whole table."""
        path.mkdir()
        for shard in range(shards):
            ids = np.arange(shard * rows, (shard + 1) * rows)
            table = pa.table({"id": ids, "label": rng.integers(0, 10, rows, np.int8)})
            name = f"train-{shard:05}-of-{shards:05}.parquet"
            pq.write_table(table, path / name, compression="zstd")
        return {
            "spread": fingerprint(np.arange(SPREAD) * (shards * rows // SPREAD)),
            "filter": fingerprint(np.arange(500, 1500)),
        }

    return write


def write_pictures(path: Path, rng: Generator, count: int) -> Answers:
    """A hundred class folders of equal size, whose pictures are all the same."""
    picture = io.BytesIO()
    Image.fromarray(rng.integers(0, 256, (8, 8, 3), np.uint8)).save(picture, "png")
    for number in range(count):
        folder = path / f"class{number % 100:02}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.png").write_bytes(picture.getvalue())
    return {"pictures": [count, 100, SPREAD * len(picture.getvalue())]}


def write_episodes(path: Path, rng: Generator, count: int) -> Answers:
    """A group for each episode, as robomimic writes them."""
    lengths = rng.integers(5, 50, count)
    with h5py.File(path, "w") as file:
        for number, length in enumerate(lengths):
            episode = file.create_group(f"data/demo_{number}")
            episode.attrs["num_samples"] = length
            episode["actions"] = rng.random((length, 7), np.float32)
            episode["obs/state"] = rng.random((length, 9), np.float32)
    return {"sizes": fingerprint(lengths)}


WIDE = ["safetensors", "npz", "pt", "pkl", "h5", "csv", "jsonl", "parquet"]

INPUTS: dict[str, tuple[Writer, int]] = {
    "repeated.parquet": (write_repeated, 100_000),
    "sentences.parquet": (text_writer(100), 1_000_000),
    "paragraphs.parquet": (text_writer(600), 1_000_000),
    "lopsided.h5": (write_lopsided, 1_000_000),
    "million.npz": (write_numbers, 1_000_000),
    "ten-million.npz": (write_numbers, 10_000_000),
    "dense.npy": (write_dense, 5_000_000),
    "long-list.parquet": (write_long_list, 50_000_000),
    "stream.arrows": (write_stream, 1000),
    "features.csv": (wide_writer(100), 15_000),
    **{f"wide.{suffix}": (wide_writer(10), 50_000) for suffix in WIDE},
    "pages.feather": (wide_writer(250_000), 200),
    "tall.h5": (write_tall_chunks, 1_000_000),
    "keys.json": (write_keys, 300_000),
    "csc.h5ad": (write_columns_first, 100_000),
    "labelled.csv": (write_labelled, 1_000_000),
    "labelled.csv.gz": (write_labelled, 3_000_000),
    "labelled.parquet": (write_labelled, 3_000_000),
    "episodes.h5": (write_episodes, 10_000),
    "large-shards": (shard_writer(1_000_000), 200),
    "small-shards": (shard_writer(100), 10_000),
    "pictures": (write_pictures, 100_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Write one input of the benchmark of limits.")
    parser.add_argument("outdir", type=Path)
    parser.add_argument("input", choices=INPUTS)
    parser.add_argument("--scale", type=float, default=1.0, metavar="N")
    args = parser.parse_args()
    args.outdir.mkdir(parents=True, exist_ok=True)
    write, size = INPUTS[args.input]
    answers = write(args.outdir / args.input, np.random.default_rng(SEED), round(size * args.scale))
    (args.outdir / "answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    main()
