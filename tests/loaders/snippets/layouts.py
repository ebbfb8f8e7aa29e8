"""Writes a file of each layout whose columns are not simply its stored arrays."""

import json
import pickle
import sys
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import xarray as xr

rng = np.random.default_rng(15)
folder = Path(sys.argv[1])
ROWS = 12


def dump(name, value):
    (folder / name).write_bytes(pickle.dumps(value))


x, y = rng.random((ROWS, 2)), rng.integers(0, 3, ROWS)
np.savez(folder / "keras.npz", x_train=x, y_train=y, x_test=x[:5] + 1, y_test=y[:5])
dump("splits.pkl", {"train_images": x, "train_labels": y, "val_images": -x, "val_labels": y + 1})
with h5py.File(folder / "splits.h5", "w") as file:
    file.update({"set/trainX": x, "set/trainY": y, "set/testX": x[:5] + 1})

dump("pairs.pkl", list(zip(x, y.tolist(), strict=True)))
dump("triples.pkl", {"rows": [(f"t{k}", np.arange(k + 1), k / 2) for k in range(ROWS)]})
dump("square.pkl", [(f"t{k}", k, k / 2) for k in range(3)])
dump("arrays.pkl", (x[:3], y[:3], y[:3] / 2))

frame = pd.DataFrame(
    {
        "height": np.r_[rng.random(ROWS - 1), np.nan],
        "seen": pd.date_range("2024-03-30", periods=ROWS, freq="12h", tz="Europe/Oslo"),
        "label": rng.choice(["cook", "pilot", "clerk"], ROWS),
    }
)
levels = pd.MultiIndex.from_product([["b", "a"], range(ROWS // 2)], names=["site", None])
frame.astype({"label": "category"}).to_pickle(folder / "counted.pkl")
frame.set_axis(levels).to_pickle(folder / "levels.pkl.gz")
headed = pd.DataFrame(x, columns=pd.MultiIndex.from_tuples([("in", "low"), ("in", "high")]))
dump("frames.pkl", {"headed": headed, "series": pd.Series(y, range(5, 5 + ROWS))})
frame.to_hdf(folder / "store.h5", key="fixed")
frame.to_hdf(folder / "store.h5", key="deep/table", format="table", data_columns=["label"])
months = pd.period_range("2024-01", periods=ROWS, freq="M")
frame.set_axis(range(1, ROWS + 1)).assign(month=months).to_pickle(folder / "periods.pkl")

with h5py.File(folder / "episodes.h5", "w") as file:
    file.update({f"data/demo_{k}/actions": rng.random((k + 2, 3)) for k in range(3)})
packing = {"heat": {"dtype": "i2", "scale_factor": 0.01, "_FillValue": -1}}
xr.Dataset({"heat": (("time", "place"), x)}).to_netcdf(folder / "packed.nc", encoding=packing)
coco = {"images": [{"id": 4}, {"id": 2}], "annotations": [{"id": 1, "image_id": 2}]}
(folder / "cocos").mkdir()
for name in ("coco.json", "cocos/part-0.json", "cocos/part-1.json"):
    (folder / name).write_text(json.dumps(coco))
