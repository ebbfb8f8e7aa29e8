"""Writes the files of the command line's tests into the working directory."""

import datetime
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

random = np.random.default_rng(16)


def people(count, start=0):
    return pd.DataFrame(
        {
            "id": np.arange(start, start + count),
            "score": random.normal(size=count).round(6),
            "site": random.choice([f"s{k}" for k in range(12)], count),
            "label": random.choice(["cat", "dog"], count, p=[0.7, 0.3]),
        }
    )


def folder(name, **splits):
    Path(name).mkdir()
    for split, frame in splits.items():
        frame.to_parquet(f"{name}/{split}.parquet", index=False)


everyone = people(200)
everyone.to_parquet("people.parquet", index=False)
everyone.to_csv("people.csv", index=False)

moment = datetime.datetime(2020, 1, 2, 3, 4, 5)
kinds = {
    "big": [2**63 - 1, 1, None],
    "float": pa.array([0.5, float("nan"), float("-inf")], pa.float32()),
    "bytes": [b"\xff\x00", b"\xfe" * 100, None],
    "time": pa.array([1, 10**18, None], pa.timestamp("ns", "Europe/Oslo")),
    "record": [{"n": 1, "when": moment}] * 3,
    "list": [list(range(100)), [], None],
    "a,b": ["日本語", "x\x1b[2J\u202e", "two\nlines"],
    "a": [True, False, None],
    "\x9b2J": ["u", "v", "u"],
}
pq.write_table(pa.table(kinds), "kinds.parquet")

train, test = people(60), people(20, 60)
folder("clean", train=train, test=test)
folder("damaged", train=train)
Path("damaged/test.parquet").write_bytes(Path("clean/test.parquet").read_bytes()[:-20])
folder("grown", train=train, validation=people(5, 80), test=test.iloc[1:])

# Row 7 of train is repeated as row 60, and its rows 3 and 9 are rows 20 and 21 of test.
leaky_train = pd.concat([train, train.iloc[[7]].assign(id=100)])
leaky_test = pd.concat([test, train.iloc[[3, 9]].assign(id=[101, 102])])
folder("leaky", train=leaky_train, test=leaky_test)
leaky_train.to_csv("train.csv", index=False)
leaky_test.to_csv("test.csv", index=False)

edited = pd.concat([everyone.drop(index=[0, 5]), people(1, 200)]).assign(extra=1)
edited.loc[edited.id == 17, "label"] = "bird"
edited.loc[edited.id == 30, "score"] = 2.5
edited.astype({"id": "int32"}).to_parquet("edited.parquet", index=False)
everyone.astype({"id": "float64", "label": "category"}).to_parquet("retyped.parquet", index=False)

pictures = random.integers(0, 200, (6, 4, 4), "uint8")
np.savez("pictures.npz", id=np.arange(6), x=pictures)
pictures[4, 3, 1] = 255
np.savez("retouched.npz", id=np.arange(6), x=pictures)

with h5py.File("ranger.h5", "w") as file:
    matrix = file.create_group("matrix")
    matrix["data"], matrix["indices"], matrix["indptr"] = [5, 6, 7], [0, 1, 1], [0, 2, 3]
    matrix["shape"], matrix["barcodes"] = [2, 2], np.array([b"AA-1", b"CC-1"])
    for name, values in {"id": ["E1", "E2"], "name": ["CD4", "CD8"]}.items():
        matrix[f"features/{name}"] = np.array(values, "S")
