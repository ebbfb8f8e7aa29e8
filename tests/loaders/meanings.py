"""Files whose columns stand for something, as their libraries write them.

`write ROOT` makes them. `classes FILE...` prints the class names that `datasets` finds in each.
"""

import io
import json
import pickle
import sys
import wave
from pathlib import Path

import datasets
import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

datasets.disable_progress_bars()
rng = np.random.default_rng(15)
ROWS = 12


def picture(kind):
    file = io.BytesIO()
    Image.fromarray(rng.integers(0, 256, (9, 9, 3), np.uint8)).save(file, kind)
    return file.getvalue()


def sound():
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes(rng.integers(-99, 99, 80, np.int16).tobytes())
    return file.getvalue()


def batch(number, title):
    return {
        b"batch_label": title,
        b"labels": [(number + row) % 10 for row in range(ROWS)],
        b"data": rng.integers(0, 256, (ROWS, 3072), np.uint8),
        b"filenames": [b"%d.png" % row for row in range(ROWS)],
    }


def write(root):
    tags = datasets.ClassLabel(names=["O", "PER"])
    features = datasets.Features(
        image=datasets.Image(),
        label=datasets.ClassLabel(names=["cat", "dog", "crane", "owl"]),
        tags=datasets.List(tags),
        boxes=datasets.List({"kind": tags, "area": datasets.Value("int64")}),
        messages=datasets.List(
            {"role": datasets.Value("string"), "content": datasets.Value("string")}
        ),
        score=datasets.Value("int64"),
    )
    rows = [
        {
            "image": {"bytes": picture("png"), "path": None},
            "label": row % 4,
            "tags": [0] * (row % 3) + [1] * (row % 2),
            "boxes": [{"kind": row // 6, "area": row}],
            "messages": [{"role": "user", "content": "hi"}],
            "score": row % 2,
        }
        for row in range(ROWS)
    ]
    datasets.Dataset.from_list(rows, features=features).to_parquet(root / "hub.parquet")

    bare = {
        "photo": [None] + [picture("jpeg")] * (ROWS - 1),
        "clip": [sound()] * ROWS,
        "hash": [rng.bytes(16) for _ in range(ROWS)],
        "label": [row % 2 for row in range(ROWS)],
    }
    pq.write_table(pa.table(bare), root / "bare.parquet")

    with h5py.File(root / "arrays.h5", "w") as file:
        kinds = h5py.enum_dtype({"low": 0, "high": 2}, "i1")
        file.create_dataset("kind", data=np.arange(ROWS) % 2 * 2, dtype=kinds)
        file["grey"] = rng.integers(0, 256, (ROWS, 28, 28), np.uint8)
        file["planes"] = rng.integers(0, 256, (ROWS, 3, 8, 9), np.uint8)
        file["flat"] = rng.random((ROWS, 20))
        encoded = file.create_dataset("encoded", (ROWS,), h5py.vlen_dtype(np.uint8))
        for row in range(ROWS):
            encoded[row] = np.frombuffer(picture("png"), np.uint8)

    (root / "cifar").mkdir()
    files = {f"data_batch_{k}": batch(k, b"training batch %d of 5" % k) for k in (1, 2)}
    files["test_batch"] = batch(0, b"testing batch 1 of 1")
    files["batches.meta"] = {b"label_names": [b"class %d" % k for k in range(10)]}
    for name, content in files.items():
        (root / "cifar" / name).write_bytes(pickle.dumps(content, 4))


def classes(path):
    features = datasets.Dataset.from_parquet(path).features
    return {name: own.names for name, own in features.items() if hasattr(own, "names")}


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    print(json.dumps([classes(path) for path in sys.argv[2:]]))
