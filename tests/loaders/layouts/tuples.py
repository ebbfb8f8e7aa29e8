"""Lists of tuples, as `torch.save` and `pickle.dump` write them."""

import pickle

import numpy as np
import torch
from cases import main

rng = np.random.default_rng(3)
SELECTIONS = [{"rows": [7, 0, 7, 3, 5]}, {"rows": [2]}, {"rows": [], "reopens": False}]


def load(path):
    if str(path).endswith(".pt"):
        return torch.load(path, weights_only=True)
    with open(path, "rb") as file:
        return pickle.load(file)


def values(cell):
    return cell.tolist() if hasattr(cell, "tolist") else cell


def write(folder):
    pictures = [(torch.from_numpy(rng.random((2, 3), "f4")), label % 3) for label in range(9)]
    torch.save(pictures, folder / "pictures.pt")
    torch.save([(x, torch.tensor(y)) for x, y in pictures], folder / "tensors.pt")
    texts = [(f"text {at}", rng.integers(0, 99, at + 1), at / 2) for at in range(9)]
    (folder / "texts.pkl").write_bytes(pickle.dumps(texts))
    narrow = {"rows": [4, 1], "keep": ["0", "2"], "reopens": False}
    for name, names, more in [
        ("pictures.pt", "xy", []),
        ("tensors.pt", "xy", []),
        ("texts.pkl", "012", [narrow]),
    ]:
        rows = load(folder / name)
        columns = {key: [values(row[at]) for row in rows] for at, key in enumerate(names)}
        yield {"name": name, "table": "/", "columns": columns, "selections": SELECTIONS + more}


def described(row):
    return type(row), [(type(cell), getattr(cell, "dtype", None), values(cell)) for cell in row]


def compare(source, copy, _table, rows, keep):
    old = load(source)
    chosen = [tuple(old[row][int(at)] for at in keep) if keep else old[row] for row in rows]
    assert list(map(described, load(copy))) == list(map(described, chosen))


main(write, compare)
