"""Writes folders of shards into `loading` and `refused`, below the folder that it is given."""

import os
import sys
from pathlib import Path

import anndata
import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import scipy.sparse
import zarr

os.chdir(sys.argv[1])
rng = np.random.default_rng(3)
n = 18
frame = pd.DataFrame(
    {
        "id": np.arange(n) * 3,
        "x": rng.normal(size=n).round(3),
        "day": pd.date_range("2024-01-09", periods=n).date,
        "year": [2020 + k % 2 for k in range(n)],
        "label": [["a b", "é", None][k % 3] for k in range(n)],
    }
)
nested = frame.assign(tags=[["a", "b"][: k % 3] for k in range(n)])
pieces = [slice(0, 3), slice(3, 10), slice(10, n)]


def made(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return path


for number, rows in zip([1, 2, 10], pieces, strict=True):
    part, days = nested[rows], nested[rows].astype({"day": str})
    for split, own in [("train", part), ("test", part[::-1])]:
        own.to_parquet(made(f"loading/splits/data/{split}-{number}.parquet"), index=False)
        frame[rows].to_csv(made(f"loading/csv/{split}/part-{number}.csv.gz"), index=False)
    part.reset_index(drop=True).to_feather(made(f"loading/feather/{number}.feather"))
    days.to_json(made(f"loading/lines/{number}.jsonl"), orient="records", lines=True)
    days.to_json(made(f"loading/json/{number}.json"), orient="records")
    codes = frame[rows].assign(code="01234" if number == 2 else "56789")
    codes.to_csv(made(f"loading/codes/{number}.csv"), index=False)
    wider = part.astype({"id": float})[part.columns[::-1]] if number == 2 else part
    wider.to_parquet(made(f"loading/widened/{number}.parquet"), index=False)

    fewer = part.drop(columns="x") if number == 2 else part
    fewer.to_parquet(made(f"refused/absent/{number}.parquet"), index=False)
    separator = ";" if number == 2 else ","
    frame[rows].to_csv(made(f"refused/dialects/{number}.csv"), sep=separator, index=False)
    frame[rows].rename_axis("row").to_parquet(made(f"refused/indexed/{number}.parquet"))
    np.save(made(f"refused/arrays/{number}.npy"), frame.x[rows].to_numpy())

table = pa.Table.from_pandas(frame)
for kind in ["parquet", "csv"]:
    pyarrow.dataset.write_dataset(
        table,
        f"loading/hive_{kind}",
        format=kind,
        partitioning=["year", "label"],
        partitioning_flavor="hive",
    )
for year, rows in frame.groupby("year"):
    pq.write_table(pa.Table.from_pandas(rows), made(f"loading/hive_kept/year={year}/0.parquet"))

saved = datasets.Dataset.from_pandas(nested).class_encode_column("year")
splits = datasets.DatasetDict(train=saved, test=saved.select(range(12)))
splits.save_to_disk("loading/saved", num_shards={"train": 3, "test": 1})

for version in [2, 3]:
    group = zarr.open_group(f"zarr/arrays{version}.zarr", zarr_format=version)
    group.create_array("x", data=rng.normal(size=(n, 3)), chunks=(4, 2))
    group.create_array("label", data=np.arange(n) % 3, chunks=(5,))
zarr.save_array("zarr/lone.zarr", rng.normal(size=(n, 2)))
cells = anndata.AnnData(scipy.sparse.random(n, 5, 0.4, "csr", np.float32, rng))
cells.obs["kind"] = pd.Categorical(frame.year.astype(str).to_numpy())
cells.write_zarr("zarr/cells.zarr")
