"""Writes seeded tables, and prints what pandas and NumPy make of each expression on them."""

import json
import re
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from plain import plain
from scipy import sparse

folder, rng, ROWS = Path(sys.argv[1]), np.random.default_rng(16), 300
np.seterr(all="ignore")


def holed(values):
    return [None if rng.random() < 0.15 else value for value in values]


def phrases(count):
    words = [
        "Cat",
        "cat",
        "Straße",
        "ΟΔΟΣ",
        "İz",
        "a.b",
        "42",
        "x@y.no",
        " ",
        "\u2003",
        "\x1c",
        "\n",
    ]
    return ["".join(rng.choice(words, rng.integers(0, 5))) for _ in range(count)]


def lists(make):
    return holed([make(size) for size in rng.integers(0, 5, ROWS)])


def turn():
    calls = [{"name": name} for name in phrases(rng.integers(0, 3))]
    return {"content": holed(phrases(1))[0], "calls": calls}


def each(function, rows):
    return [None if row is None else function(row) for row in rows]


def present(row):
    return np.array([value for value in row if value is not None], float)


def argmax(row):
    return np.nanargmax(np.array(row, float)) if len(present(row)) else None


def last_name(turns):
    return turns[-1]["calls"][0]["name"] if turns and turns[-1]["calls"] else None


x = np.where(rng.random(ROWS) < 0.1, np.nan, rng.integers(-4000, 9000, ROWS) / 200)
narrow = (rng.integers(-4000, 9000, ROWS) / 1000).astype("float32")
small = rng.integers(0, 256, ROWS).astype("uint8")
n = pd.Series(holed(rng.integers(-40, 90, ROWS) * 5), dtype="Int32")
text = pd.Series(holed(phrases(ROWS)), dtype=object)
kind = pd.Series(pd.Categorical(holed(rng.choice(["Lynx", "cat", "Cat "], ROWS))))
label = rng.integers(0, 3, ROWS).astype("int8")
when = (1_700_000_000_000 + 3_600_000 * rng.integers(0, 999, ROWS)).astype("M8[ms]")
day = when.astype("M8[D]")
took = rng.integers(0, 9999, ROWS).astype("m8[s]")
scores = lists(lambda size: holed(rng.integers(-4, 9, size) / 2))
tags = lists(phrases)
messages = lists(lambda size: [turn() for _ in range(size)])
pixels = rng.integers(0, 256, (ROWS, 2, 3)).astype("uint8")
vector = rng.normal(size=(ROWS, 4)).astype("float32")
columns = {
    **{"x": x, "narrow": narrow, "small": small, "n": n, "text": text, "kind": kind},
    **{"label": label, "when": when, "day": day, "took": took},
    **{"scores": scores, "tags": tags, "messages": messages},
    "pixels": pa.array(pixels.tolist(), pa.list_(pa.list_(pa.uint8(), 3), 2)),
    "vector": pa.FixedSizeListArray.from_arrays(vector.ravel(), 4),
}
features = {"label": {"_type": "ClassLabel", "names": ["cat", "dog", "lynx"]}}
metadata = {"huggingface": json.dumps({"info": {"features": features}})}
pq.write_table(pa.table(columns, metadata=metadata), folder / "frame.parquet", row_group_size=70)

frame = {
    "round(x)": np.round(x),
    "x.round(2)": np.round(x, 2),
    "round(x, -1)": np.round(x, -1),
    "round(narrow, decimals=2)": np.round(narrow, 2),
    "round(small, 1)": np.round(small, 1),
    "round(n, -1)": n.round(-1).astype("Int64"),
    "floor(x)": np.floor(x),
    "narrow.floor()": np.floor(narrow),
    "floor(small)": np.floor(small),
    "log(x)": np.log(x),
    "log(narrow + 1)": np.log(narrow + 1),
    "log(small)": np.log(small.astype(float)),
    "sqrt(narrow)": np.sqrt(narrow),
    "sqrt(n)": np.sqrt(n.astype(float)),
    "round(x) == 2 or floor(sqrt(x)) == 3 or log(x) < 0": (
        (np.round(x) == 2) | (np.floor(np.sqrt(x)) == 3) | (np.log(x) < 0)
    ),
    "row": np.arange(ROWS),
    "row() % 7 == 0": np.arange(ROWS) % 7 == 0,
    "where(x > 9, x, 0)": np.where(x > 9, x, 0),
    "where(x > 9, 1, 0.5)": np.where(x > 9, 1, 0.5),
    "where(isnull(x), 0.1, narrow)": np.where(np.isnan(x), 0.1, narrow),
    "where(small > 9, small, 255)": np.where(small > 9, small, 255),
    "where(small > 9, small, -1)": np.where(small > 9, small.astype("int64"), -1),
    "where(x > 9, small, label)": np.where(x > 9, small, label),
    "where(x > 9, label, narrow)": np.where(x > 9, label, narrow),
    "n.where(n > 0, None)": n.where(n > 0),
    "where(x > 9, small > 99, False)": np.where(x > 9, small > 99, False),
    "where(label == 'lynx', 'cat', label)": np.where(label == 2, 0, label),
    "where(x > 9, 'dog', label) == 'dog'": np.where(x > 9, 1, label) == 1,
    "where(x > 9, 'high', 'low')": np.where(x > 9, "high", "low"),
    "where(x > 9, text, kind)": text.where(x > 9, kind.astype(object)),
    "where(kind == 'Lynx', 'new', kind)": kind.cat.add_categories("new").mask(
        kind == "Lynx", "new"
    ),
    "where(x > 9, when, day)": np.where(x > 9, when, day),
    "where(x > 9, day, '2024-03-01 12:30')": np.where(
        x > 9, day, np.datetime64("2024-03-01T12:30:00")
    ),
    "where(x > 9, took, '90 min')": np.where(x > 9, took, np.timedelta64(90, "m")),
    "lower(text)": text.str.lower(),
    "text.str.upper()": text.str.upper(),
    "strip(text)": text.str.strip(),
    "text.strip('Cate ')": text.str.strip("Cate "),
    "kind.str.strip().str.lower()": kind.str.strip().str.lower(),
    "lower(kind) == 'cat'": kind.str.lower() == "cat",
    "kind + ': ' + text": kind.astype(object) + ": " + text,
    "replace(text, '.', r'\\1')": text.str.replace(".", r"\1"),
    "replace(text, '', '-')": text.str.replace("", "-"),
    "replace(text, 'CAT', '.', case=False)": text.str.replace("CAT", ".", case=False),
    "replace(text, '(\\w)@(\\w)', '\\2 at \\1', regex=True)": (
        text.str.replace(r"(\w)@(\w)", r"\2 at \1", regex=True)
    ),
    "contains(text, 'a.b', regex=False)": text.str.contains("a.b", regex=False, na=False),
    "contains(text, 'SSE', case=False)": text.str.contains("SSE", False, regex=False, na=False),
    "text.str.contains('^c.t', regex=True, case=False, na=False)": (
        text.str.contains("^c.t", case=False, na=False)
    ),
    "matches(text, r'\\d\\b')": text.str.contains(r"\d\b", na=False),
    "kind.matches('t$')": kind.str.contains("t$", na=False),
    "scores * 2 + row": [
        row and each(lambda score, at=at: score * 2 + at, row) for at, row in enumerate(scores)
    ],
    "round(scores)": each(lambda row: each(np.round, row), scores),
    "sqrt(scores)": each(lambda row: each(np.sqrt, row), scores),
    "where(isnull(scores), -9, scores)": each(
        lambda row: np.nan_to_num(np.array(row, float), nan=-9), scores
    ),
    "argmax(scores)": each(argmax, scores),
    "norm(scores)": each(lambda row: np.linalg.norm(present(row)), scores),
    "upper(tags)": each(lambda row: each(str.upper, row), tags),
    "any(matches(tags, '^\\d'))": each(lambda row: any(re.match(r"\d", tag) for tag in row), tags),
    "messages[-1].content": [row[-1]["content"] if row else None for row in messages],
    "messages[-1].calls[0].name.upper()": each(str.upper, each(last_name, messages)),
    "messages[-1].calls[0].`name` == ''": np.array(each(last_name, messages)) == "",
    "lower(messages.content)": each(
        lambda row: each(str.lower, [t["content"] for t in row]), messages
    ),
    "pixels / 255": pixels / 255,
    "where(pixels > 99, pixels, 0)": np.where(pixels > 99, pixels, 0),
    "pixels > small": pixels > small[:, None, None],
    "pixels[1]": pixels[:, 1],
    "argmax(pixels)": pixels.reshape(ROWS, -1).argmax(1),
    "vector / norm(vector)": vector / np.linalg.norm(vector, axis=1, keepdims=True),
    "vector.argmax() == label": vector.argmax(1) == label,
}

X, Y = (rng.choice([0, 0, 0, 0, -1, 2], (ROWS, 5)).astype("float32") for _ in range(2))
total = rng.integers(1, 9, ROWS).astype("float32")
obs = pd.DataFrame({"total": total}, [f"cell{at}" for at in range(ROWS)])
layers = {"Y": sparse.csc_matrix(Y)}
anndata.AnnData(sparse.csr_matrix(X), obs, layers=layers).write_h5ad(folder / "cells.h5ad")
cells = {
    "log(abs(X) / total + 1)": sparse.csr_matrix(np.log(abs(X) / total[:, None] + 1)),
    "X / norm(X)": sparse.csr_matrix(X / np.linalg.norm(X, axis=1, keepdims=True)),
    "where(X > 0, X, 0)": sparse.csr_matrix(np.where(X > 0, X, 0)),
    "X > 0": sparse.csr_matrix(X > 0),
    "sqrt(X + 1)": np.sqrt(X + 1),
    "X - Y": X - Y,
    "argmax(X)": X.argmax(1),
    "argmax(-abs(X))": (-abs(X)).argmax(1),
    "argmax(X >= 0)": (X >= 0).argmax(1),
    "norm(Y + 1)": np.linalg.norm(Y + 1, axis=1),
    "argmax(X) == argmax(X * Y)": X.argmax(1) == (X * Y).argmax(1),
}

pointers = np.cumsum([0, *rng.integers(0, 5, ROWS)])
points = rng.normal(size=(pointers[-1], 3))
with h5py.File(folder / "groups.h5", "w") as file:
    file["pointers"], file["0"], file["is_index_value"] = pointers, points, [False]
rows = np.split(points, pointers[1:-1])
groups = {
    "round(`0`, 1)": [np.round(row, 1) for row in rows],
    "`0` / norm(`0`)": [row / np.linalg.norm(row) for row in rows],
    "`0`[2] - `0`[0] + row": [row[:, 2] - row[:, 0] + at for at, row in enumerate(rows)],
    "argmax(`0`[1])": [row[:, 1].argmax() if len(row) else None for row in rows],
}


def described(expected):
    """The values, and the kind and dtype where the library has them."""
    if isinstance(expected, list):
        return {"values": plain(expected)}
    if sparse.issparse(expected):
        return {**described(expected.toarray()), "kind": "sparse"}
    kind, dtype, values = "dense", str(expected.dtype), expected
    if isinstance(expected, pd.Series):
        values = expected.astype(object).where(expected.notna(), None).tolist()
        kind, dtype = "categorical" if dtype == "category" else kind, dtype.lower()
    dtype = "str" if expected.dtype.kind in "OU" else dtype
    return {"values": plain(values), "kind": kind, "dtype": dtype}


files = {"frame.parquet": frame, "cells.h5ad": cells, "groups.h5": groups}
print(
    json.dumps({name: {k: described(v) for k, v in cases.items()} for name, cases in files.items()})
)
