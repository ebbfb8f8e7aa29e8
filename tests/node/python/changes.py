"""Writes a seeded frame, and takes chains of steps on it as pandas does."""

import json
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from plain import plain

ROWS = 40


def frame():
    random = np.random.default_rng(16)

    def some(values):
        return [None if random.random() < 0.2 else value for value in values]

    def cells(values):
        return pd.Series(list(values), dtype=object)

    return pd.DataFrame(
        {
            "n": np.arange(ROWS),
            "small": pd.array(some(random.integers(0, 9, ROWS)), dtype="UInt8"),
            "score": random.integers(-40, 40, ROWS).astype("float32") / 4,
            "text": pd.array(some(f"t{k}" for k in range(ROWS)), dtype="string"),
            "kind": pd.Categorical(some(random.choice(list("abc"), ROWS))),
            "tags": cells(some(random.integers(0, 9, k % 4).tolist() for k in range(ROWS))),
            "pos": cells(random.integers(0, 9, (ROWS, 3)).tolist()),
            "pose": cells({"yaw": k / 2, "side": "lr"[k % 2]} for k in range(ROWS)),
        }
    )


def write(path):
    table = pa.Table.from_pandas(frame(), preserve_index=False)
    tensors = table["pos"].cast(pa.list_(pa.int64(), 3))
    table = table.set_column(table.schema.get_field_index("pos"), "pos", tensors)
    pq.write_table(table, path, row_group_size=16)


def edit(data, rows, name, value):
    if name == "pos[1]":
        for row in rows:
            x, _, z = data["pos"].iloc[row]
            edit(data, [row], "pos", [x, value, z])
    elif name == "pose.yaw":
        for row in rows:
            edit(data, [row], "pose", {**data["pose"].iloc[row], "yaw": value})
    elif data[name].dtype == object:
        for row in rows:
            data.iat[row, data.columns.get_loc(name)] = value
    else:
        if name == "kind" and value is not None and value not in data[name].cat.categories:
            data[name] = data[name].cat.add_categories([value])
        data.iloc[rows, data.columns.get_loc(name)] = value


def assigned(value):
    if isinstance(value, str):
        return lambda data: data.eval(value)
    return lambda data: pd.Series(value, index=data.index, dtype=object)


def take(data, method, first, second=None):
    if method == "select":
        return data.iloc[first].reset_index(drop=True)
    if method == "filter":
        return data.query(first)
    if method == "sort":
        return data.sort_values(first, kind="stable")
    if method == "withColumns":
        return data.assign(**{name: assigned(value) for name, value in first.items()})
    data = data.copy()
    for name, value in second.items():
        edit(data, first, name, value)
    return data


def outcome(chain):
    data = frame()
    for call in chain:
        data = take(data, *call)
    return {
        name: own.astype(object).where(own.notna(), None).tolist() for name, own in data.items()
    }


if sys.argv[1] == "write":
    write(sys.argv[2])
else:
    with open(sys.argv[2]) as chains:
        print(json.dumps(plain([outcome(chain) for chain in json.load(chains)])))
