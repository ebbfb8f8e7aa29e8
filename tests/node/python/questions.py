"""Writes a seeded table, and prints pandas' answers to seeded questions about it."""

import json
import sys

import h5py
import numpy as np
import pandas as pd
from plain import plain

ROWS = 5000
rng = np.random.default_rng(11)


def pick(choices):
    return choices[rng.integers(len(choices))]


def holed(values):
    values[rng.random(len(values)) < 0.1] = np.nan
    return values


frame = pd.DataFrame(
    {
        "n": rng.integers(-20, 20, ROWS),
        "big": 2**62 + rng.integers(0, 9, ROWS),
        "x": holed(rng.normal(0, 5, ROWS).round(1)),
        "far": 1e9 + rng.normal(0, 1, ROWS),
        "single": rng.normal(0, 2, ROWS).round(1).astype("float32"),
        "flag": rng.random(ROWS) < 0.3,
        "word": rng.choice(
            ["ant", "bee", "beetle", "Émile", "a long common prefix 1", "a long common prefix 0"],
            ROWS,
        ),
        "odd name": rng.integers(0, 5, ROWS),
    }
)
sizes = rng.integers(0, 6, ROWS)
items = holed(rng.integers(-9, 9, sizes.sum()).astype("float64"))
with h5py.File(sys.argv[1], "w") as file:
    for name, column in frame.items():
        file[name] = column.to_numpy(dtype=object if name == "word" else None)
    file["pointers"], file["0"] = np.r_[0, sizes.cumsum()], items

columns = list(frame)
by_row = pd.Series(items).groupby(np.repeat(np.arange(ROWS), sizes))
frame["size"] = sizes
for reduction in ["min", "max", "mean", "sum"]:
    empty = 0 if reduction == "sum" else np.nan
    frame[f"{reduction}_0"] = by_row.agg(reduction).reindex(frame.index, fill_value=empty)


def number(depth=0):
    if depth > 1 or rng.random() < 0.55:
        return pick(["n", "x", "`odd name`", "size", "min_0", "max_0", "mean_0", "sum_0"])
    operator = pick(["+", "-", "*", "/", "%", "//"])
    right = number(depth + 1) if operator in "+-*" else pick(["2", "-3", "0.5"])
    return pick([f"({number(depth + 1)} {operator} {right})", f"-{number(2)}", f"abs({number(2)})"])


def condition(depth=0):
    if depth < 2 and rng.random() < 0.5:
        left, right = condition(depth + 1), condition(depth + 1)
        return pick([f"{left} and {right}", f"({left} or {right})", f"not ({left})"])
    compare = pick(["==", "!=", "<", "<=", ">", ">="])
    return pick(
        [
            f"{number()} {compare} {rng.integers(-5, 6)}",
            f"{number()} {compare} {number()}",
            f"-3 < {number()} <= 2.5",
            f"big {compare} {2**62 + rng.integers(9)}",
            f"single {compare} {rng.normal(0, 2):.1f}",
            f"word {compare} 'bee'",
            f"n {pick(['in', 'not in'])} {rng.integers(-20, 20, 4).tolist()}",
            "word in ['ant', 'Émile']",
            "word.str.contains('ee')",
            pick(["x.isnull()", "x.notnull()", "flag", "flag == False"]),
        ]
    )


def ours(text):
    for reduction in ["min", "max", "mean", "sum"]:
        text = text.replace(f"{reduction}_0", f"{reduction}(`0`)")
    return text


def summary(values):
    present = values.dropna()
    return {
        "count": len(present),
        "missing": len(values) - len(present),
        "min": present.min(),
        "max": present.max(),
        "mean": present.astype("float64").mean(),
        "std": present.astype("float64").std(ddof=0),
    }


def groups(column):
    grouped = frame.groupby(column, sort=False)
    missing = frame.index[frame[column].isna()].tolist()
    return [rows.index.tolist() for _, rows in grouped] + ([missing] if missing else [])


filters = [condition() for _ in range(150)]
answers = {
    "filters": {ours(text): frame.query(text, engine="python").index.tolist() for text in filters},
    "sorts": [
        [
            name,
            descending,
            frame.sort_values(name, ascending=not descending, kind="stable").index.tolist(),
        ]
        for name in [*columns, "size"]
        for descending in [False, True]
    ],
    "groups": {name: groups(name) for name in ["n", "big", "x", "flag", "word", "size"]},
    "stats": {
        **{name: summary(frame[name]) for name in ["n", "x", "far", "single", "size"]},
        "0": summary(pd.Series(items)),
    },
    "top": {name: frame[name].value_counts().to_dict() for name in ["n", "word"]},
    "big": [frame["big"].min(), frame["big"].max()],
}
print(json.dumps(plain(answers)))
