"""Writes one seeded table in each kind of file that a snippet changes in a way of its own."""

import decimal
import json
import os
import pickle
import sys

import anndata
import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse

os.chdir(sys.argv[1])
random = np.random.default_rng(16)
n = 40


def with_gaps(values):
    return [
        None if row % 7 == gap else value
        for gap in [random.integers(1, 7)]
        for row, value in enumerate(values)
    ]


def choose(options, count=n):
    return [options[k] for k in random.integers(len(options), size=count)]


def ragged(options):
    return with_gaps([choose(options, row % 4) for row in range(n)])


flat = {
    "kind": with_gaps(choose(["cat", "dog", "lynx"])),
    "word": with_gaps(choose(["Straße", " a1 ", "b22", "ΟΔΟΣ", "x.y", "٣ b"])),
    "n": with_gaps(choose([-15, -3, 0, 1, 2, 25, 120])),
    "big": with_gaps([2**60 + row % 5 for row in range(n)]),
    "x": with_gaps(choose([-2.5, 0.0, 0.1, 0.5, 1.0, 1.25, 7.0])),
    "ok": with_gaps(choose([True, False])),
}
nested = {
    "scores": ragged([0.25, 1.5, -2.0, None]),
    "counts": ragged([0, 3, 100]),
    "tags": ragged(["a", "B", "cc"]),
    "messages": ragged([{"role": "user", "content": "Hi"}, {"role": "bot", "content": "Yes?"}]),
}
arrays = {
    "small": random.integers(-128, 128, n, dtype=np.int8),
    "single": (random.integers(-9, 9, n) / 10).astype(np.float32),
    "pos": random.normal(size=(n, 3)).astype(np.float32),
    "pixels": random.integers(0, 256, (n, 2, 2), dtype=np.uint8),
}
days = with_gaps(choose(list(pd.date_range("2024-03-30", periods=3, tz="Europe/Oslo"))))

types = {
    "kind": "category",
    "word": object,
    "n": "Int64",
    "big": "Int64",
    "x": float,
    "ok": "boolean",
}
frame = pd.DataFrame({name: pd.Series(cells, dtype=types[name]) for name, cells in flat.items()})
frame.assign(when=pd.Series(days).dt.tz_localize(None)).to_csv("flat.csv", index=False)
frame.assign(when=days, small=arrays["small"]).to_pickle("frame.pkl")

with open("nested.jsonl", "w") as file:
    columns = flat | nested
    for cells in zip(*columns.values(), strict=True):
        print(json.dumps(dict(zip(columns, cells, strict=True))), file=file)

table = pa.table(
    {
        **flat,
        **nested,
        "kind": pa.array(flat["kind"]).dictionary_encode(),
        "when": days,
        "price": [decimal.Decimal(row % 3) / 4 for row in range(n)],
    }
)
pq.write_table(table, "nested.parquet")
for part in range(2):
    os.makedirs(f"shards/part={part}")
    frame[part::2].to_csv(f"shards/part={part}/rows.csv", index=False)

with h5py.File("arrays.h5", "w") as file:
    file.update(arrays)
with open("arrays.pkl", "wb") as file:
    pickle.dump(arrays, file)

counts = scipy.sparse.csr_matrix(random.poisson(0.6, (n, 4)).astype(np.float32))
cells = anndata.AnnData(
    counts,
    obs=frame.drop(columns="word").assign(small=arrays["small"]).rename(index="cell{}".format),
    var=pd.DataFrame(index=["g0", "g1", "g2", "g3"]),
    obsm={"pos": arrays["pos"]},
)
cells.write_h5ad("cells.h5ad")
