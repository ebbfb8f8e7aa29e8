"""Writes files that deckle has no layout for into a folder, with their own libraries if it can."""

import pickle
import sys
from datetime import date
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from scipy import sparse

folder = Path(sys.argv[1])
rng = np.random.default_rng(2)
x, y = rng.random((6, 3)), np.arange(6) % 2
sizes = np.array([2, 0, 5, 1, 3, 4])

(folder / "categories.pkl").write_bytes(pickle.dumps(pd.Categorical(y)))
(folder / "matrix.pkl").write_bytes(pickle.dumps(sparse.csr_matrix(x)))

# These have only the marks of libraries that the tests do not install.
with h5py.File(folder / "cells.loom", "w") as file:
    file["matrix"], file["row_attrs/Gene"], file["col_attrs/CellID"] = x, y, list("abc")
with h5py.File(folder / "model.h5", "w") as file:
    file.attrs["keras_version"] = "2.15.0"
    file["dense/kernel:0"], file["dense/bias:0"] = x, x[0]
with h5py.File(folder / "values.mat", "w", userblock_size=512) as file:
    file["x"] = x
    file["x"].attrs["MATLAB_class"] = np.bytes_("double")
with h5py.File(folder / "units.nwb", "w") as file:
    file.attrs["nwb_version"] = "2.7.0"
    file["units/id"], file["units/times_index"] = np.arange(6), sizes.cumsum()
    file["units/times"] = rng.random(15)
with h5py.File(folder / "cells.h5mu", "w") as file:
    for name, count in [("obs", 6), ("var", 3), ("mod/rna/obs", 6), ("mod/rna/var", 3)]:
        file[f"{name}/_index"] = [str(row) for row in range(count)]
        file[name].attrs.update({"_index": "_index", "encoding-type": "dataframe"})
    file["mod/rna/X"] = x

np.savez(folder / "items.npz", x=x, sizes=sizes, points=rng.random(15))
np.savez(folder / "few-items.npz", x=x, sizes=y, points=rng.random(3))
np.savez(folder / "split.npz", x=x, y=y, train=[0, 2, 5])
np.savez(folder / "transposed.npz", x=x, y=y, weights=x.T)
with h5py.File(folder / "nested.h5", "w") as file:
    file["x"], file["y"], file["extra/score"] = x, y, x[:, 0]
(folder / "dated-pairs.pkl").write_bytes(pickle.dumps([(row, date(2024, 3, 1)) for row in x]))
dated = [{"score": score, "day": date(2024, 3, 1)} for score in x]
(folder / "dated.pkl").write_bytes(pickle.dumps(dated))
np.savez(folder / "split-rows.npz", x_train=x, y_train=y, rows_test=[0, 2])

np.savez(folder / "mnist.npz", x_train=x, y_train=y, x_test=x[:2], y_test=y[:2])
np.savez(folder / "named.npz", trainX=x, trainY=y, validX=x[:2], validY=y[:2])
(folder / "parts.pkl").write_bytes(pickle.dumps([(x, y), (x[:2], y[:2])]))
np.savez(folder / "plain.npz", x=x, y=y)
np.savez(folder / "described.npz", x=x, y=y, classes=["cat", "dog"], scale=[0.5, 2], version=3)
with h5py.File(folder / "splits.h5", "w") as file:
    file["train/x"], file["train/y"], file["test/x"], file["test/y"] = x, y, x[:2], y[:2]
