"""Arrays that are named after their splits, as Keras and MedMNIST save them."""

import h5py
import numpy as np
from cases import main

rng = np.random.default_rng(4)
SELECTIONS = [{"rows": [3, 0, 3, 1, 2]}, {"rows": [2]}]

# For each file and table, each column's stored name.
FILES = {
    "keras.npz": {
        "/train": {"x": "x_train", "y": "y_train"},
        "/test": {"x": "x_test", "y": "y_test"},
    },
    "medical.npz": {
        "/train": {"images": "train_images", "labels": "train_labels"},
        "/validation": {"images": "val_images", "labels": "val_labels"},
        "/test": {"images": "test_images", "labels": "test_labels"},
    },
    "contest.h5": {"/train": {"X": "trainX", "Y": "trainY"}, "/test": {"X": "testX"}},
}


def load(path):
    if str(path).endswith(".npz"):
        return dict(np.load(path))
    with h5py.File(path) as file:
        return {name: array[()] for name, array in file.items()}


def write(folder):
    for name, tables in FILES.items():
        arrays = {}
        for table, columns in tables.items():
            rows = 9 if table == "/train" else 4
            for stored, shape in zip(columns.values(), [(rows, 2, 2), rows], strict=False):
                arrays[stored] = rng.integers(0, 256, shape, "u1")
        if name.endswith(".npz"):
            np.savez(folder / name, **arrays)
        else:
            with h5py.File(folder / name, "w") as file:
                file.update(arrays)
        for table, stored in tables.items():
            columns = {column: arrays[key] for column, key in stored.items()}
            yield {"name": name, "table": table, "columns": columns, "selections": SELECTIONS}
    x, y = rng.random((6, 2)), np.arange(6)
    np.savez(folder / "indices.npz", x=x, y=y, train_idx=y[:4], test_idx=y[4:])
    np.savez(folder / "curves.npz", train_loss=x[:, 0], val_loss=x[:, 1])
    np.savez(folder / "words.npz", x_values=x, x_latest=x[:2], x_train=x[:3])


def compare(source, copy, table, rows, _keep):
    old, new, own = load(source), load(copy), FILES[source.name][table].values()
    assert list(new) == list(old)
    for name, array in old.items():
        np.testing.assert_array_equal(new[name], array[rows] if name in own else array, strict=True)


main(write, compare)
