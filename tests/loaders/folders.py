"""Folders as the libraries write them, and what the same libraries read from a folder.

`write ROOT` makes them. `read` takes [{loader, path, ...}] on standard input, and prints the rows
of each split of each.
"""

import json
import os
import sys
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from plain import plain

datasets.disable_progress_bars()
rng = np.random.default_rng(14)

CARD = """---
license: mit
configs:
- config_name: de
  data_files:
  - split: train
    path: de/*.parquet
- config_name: en
  default: true
  data_files:
  - split: train
    path:
    - en/second-*
    - en/first-*
  - split: dev
    path: en/held.parquet
---
# Reviews
"""


def reviews(count):
    features = datasets.Features(
        id=datasets.Value("int64"),
        text=datasets.Value("string"),
        label=datasets.ClassLabel(names=["bad", "fair", "good"]),
        tokens=datasets.List(datasets.Value("int32")),
        author={"name": datasets.Value("string"), "age": datasets.Value("int16")},
    )
    rows = [
        {
            "id": int(rng.integers(10**9)),
            "text": None if rng.random() < 0.1 else "é," + "x" * int(rng.integers(9)),
            "label": int(rng.integers(3)),
            "tokens": rng.integers(99, size=rng.integers(5)).tolist(),
            "author": {"name": f"n{rng.integers(9)}", "age": int(rng.integers(90))},
        }
        for _ in range(count)
    ]
    return datasets.Dataset.from_list(rows, features=features)


def write_shards(data, count, pattern, method="to_parquet"):
    for index in range(count):
        path = Path(pattern.format(index=index, count=count))
        path.parent.mkdir(parents=True, exist_ok=True)
        getattr(data.shard(count, index, contiguous=True), method)(str(path))


def write(root):
    sizes = {"train": (130, 12), "validation": (9, 1), "test": (20, 2), "unsupervised": (7, 1)}
    for split, (rows, count) in sizes.items():
        name = split + "-{index:05}-of-{count:05}.parquet"
        write_shards(reviews(rows), count, f"{root}/hub/data/{name}")
    (root / "hub/README.md").write_text("# Reviews\n")
    (root / "hub/.gitattributes").write_text("*.parquet filter=lfs\n")

    for name, count in [("de/all", 1), ("en/first", 2), ("en/second", 3)]:
        write_shards(reviews(15), count, f"{root}/card/{name}" + "-{index}.parquet")
    reviews(4).to_parquet(root / "card/en/held.parquet")
    (root / "card/README.md").write_text(CARD)

    for split in ["train", "dev", "test"]:
        write_shards(reviews(30), 3, f"{root}/lines/{split}/" + "{index}.jsonl", "to_json")
    flat = reviews(40).select_columns(["id", "label"])
    write_shards(flat, 4, f"{root}/csv/" + "reviews_train_{index}.csv", "to_csv")

    splits = datasets.DatasetDict(train=reviews(120), test=reviews(11))
    splits["train"].info.license = "mit"
    splits.save_to_disk(root / "saved", num_shards={"train": 11, "test": 1})
    reviews(25).save_to_disk(root / "saved-one", num_shards=2)

    cities = ["New York", "a/b=c", "Köln", None]
    frame = pd.DataFrame(
        {
            "score": rng.random(200),
            "kind": pd.Categorical(rng.choice(["u", "v", "w"], 200)),
            "year": rng.integers(2019, 2022, 200),
            "city": [cities[at] for at in rng.integers(4, size=200)],
        }
    )
    pq.write_to_dataset(pa.Table.from_pandas(frame), root / "hive", ["year", "city"])

    (root / "drift").mkdir()
    drifting = [
        {"x": pa.array([1, 2], pa.int32()), "tags": pa.array([[], None], pa.list_(pa.null()))},
        {"x": [2.5], "tags": [["a", "b"]], "pose": [{"yaw": 1}], "note": pa.nulls(1)},
        {"note": ["late"], "pose": [{"yaw": 0.5, "roll": 2}], "x": pa.array([7], pa.int8())},
    ]
    for index, columns in enumerate(drifting):
        pq.write_table(pa.table(columns), root / f"drift/part-{index}.parquet")


def rows_by_split(loaded):
    splits = loaded if isinstance(loaded, dict) else {"": loaded}
    return {name: split.to_list() for name, split in splits.items()}


def read(loader, path, subset=None):
    if loader == "load_dataset":
        return rows_by_split(datasets.load_dataset(path, subset))
    if loader == "load_from_disk":
        return rows_by_split(datasets.load_from_disk(path))
    if loader == "features":
        saved = datasets.load_from_disk(path)
        return {"label": saved.features["label"].names, "license": saved.info.license}
    found = ds.dataset(path, partitioning="hive")
    schemas = [fragment.physical_schema for fragment in found.get_fragments()]
    schema = pa.unify_schemas([found.schema, *schemas], promote_options="permissive")
    return {"": ds.dataset(path, schema=schema, partitioning="hive").to_table().to_pylist()}


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    print(json.dumps(plain([read(**job) for job in json.load(sys.stdin)])))
# Arrow's threads may abort a Python that shuts down right after their work (apache/arrow#36980).
sys.stdout.flush()
os._exit(0)
