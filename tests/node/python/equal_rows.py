"""Writes seeded tables with many equal rows, in several formats, and prints pandas' answers."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from plain import plain
from scipy import sparse

ROWS = 1500
folder = Path(sys.argv[1])
rng = np.random.default_rng(16)


def draw(choices, rows=ROWS):
    return [choices[at] for at in rng.integers(len(choices), size=rows)]


def make(rows):
    tensors = [rng.integers(0, 3, (2, 3)).tolist() for _ in range(5)]
    return pd.DataFrame(
        {
            "n": rng.integers(-2, 3, rows),
            "big": 2**62 + rng.integers(0, 3, rows),
            "x": draw([0.0, -0.0, 0.5, 5.0, np.nan, np.inf], rows),
            "score": np.where(rng.random(rows) < 0.1, np.nan, 1e6 + rng.normal(0, 1, rows)),
            "word": draw(
                ["a", "b", "ä", "a rather long sentence", "a rather long sentence.", None], rows
            ),
            "kind": pd.Categorical(
                draw(["low", "mid", "top", None], rows), ["top", "low", "mid"], True
            ),
            "flag": rng.random(rows) < 0.5,
            "when": pd.to_datetime(draw(["2024-03-01", "1960-01-01", "2024-03-02", None], rows)),
            "tags": draw([[], None, [1.0], [1.0, 2.0], [2.0, 1.0], [None], [1.0, None]], rows),
            "words": draw([["ab", "c"], ["a", "bc"], ["abc"], []], rows),
            "pose": draw(
                [{"yaw": 1, "at": "a"}, {"yaw": 1, "at": None}, {"yaw": 2, "at": "a"}, None], rows
            ),
            "image": draw(tensors, rows),
        }
    )


def save(frame, name):
    table = pa.Table.from_pandas(frame.drop(columns="image"), preserve_index=False)
    image = pa.array(frame.image, pa.list_(pa.list_(pa.uint8(), 3), 2))
    pq.write_table(table.append_column("image", image), folder / name, row_group_size=400)


def keys(frame, columns):
    """One text for each row, which pandas can compare where it could not compare lists."""
    spelled = frame[columns].astype(object).where(frame[columns].notna(), None)
    return spelled.map(lambda cell: repr(cell + 0 if isinstance(cell, float) else cell)).agg(
        "|".join, axis=1
    )


def rows(selection):
    return selection.index.tolist()


def duplicates(key):
    sets = key.groupby(key, sort=False).ngroup()
    return rows(sets[key.duplicated(keep=False)].sort_values(kind="stable"))


first = make(ROWS)
second = pd.concat([make(60), first[100:110]], ignore_index=True)
save(first, "first.parquet")
save(second, "second.parquet")
second[["n", "big", "x", "word", "kind", "flag", "when"]].to_csv(folder / "second.csv", index=False)
second[["n", "word", "tags", "words", "pose", "image"]].to_json(
    folder / "second.jsonl", orient="records", lines=True
)
images = np.array(second.image.tolist())
np.savez(folder / "second.npz", n=second.n.astype("float32"), image=images.astype("float64"))
counts = rng.poisson(0.02, (40, 300))[rng.integers(40, size=100)]
sparse.save_npz(folder / "counts.npz", sparse.csr_matrix(counts.astype("float32")))
np.save(folder / "counts.npy", counts[:30])

names = list(first.columns)
lists = [[name] for name in names] + [names]
lists += [rng.choice(names, rng.integers(2, 5), replace=False).tolist() for _ in range(25)]
order = rng.integers(ROWS, size=900)
comparisons = []
for columns in lists:
    key, other = keys(first, columns), keys(second, columns)
    shuffled = key[order]
    comparisons.append(
        {
            "columns": columns,
            "distinct": rows(key.drop_duplicates()),
            "duplicates": duplicates(key),
            "shuffled": rows(shuffled.drop_duplicates()),
            "within": rows(key[key.isin(other)]),
            "without": rows(shuffled[~shuffled.isin(other)]),
        }
    )

across = {}
for name, columns in {
    "second.csv": ["n", "big", "x", "word", "kind", "flag", "when"],
    "second.jsonl": ["n", "word", "tags", "words", "pose", "image"],
    "second.npz": ["n", "image"],
}.items():
    key = keys(first, columns)
    across[name] = {"columns": columns, "within": rows(key[key.isin(keys(second, columns))])}

count_keys = pd.Series([row.tobytes() for row in counts])


def items(column):
    return lambda group: pd.Series(
        [x for cell in group[column].dropna() for x in np.ravel(np.array(cell, float))], dtype=float
    )


FIGURES = {
    "count()": len,
    "count(score)": lambda group: group.score.count(),
    "count(word)": lambda group: group.word.count(),
    "count(pose)": lambda group: group.pose.count(),
    "sum(n)": lambda group: group.n.sum(),
    "sum(flag)": lambda group: group.flag.sum(),
    "sum(score)": lambda group: group.score.sum(),
    "sum(x)": lambda group: group.x.sum(),
    "mean(score)": lambda group: group.score.mean(),
    "mean(n > 0)": lambda group: (group.n > 0).mean(),
    "mean(n * score)": lambda group: (group.n * group.score).mean(),
    "std(score)": lambda group: group.score.std(ddof=0),
    "std(n, ddof=1)": lambda group: group.n.std(),
    "min(score)": lambda group: group.score.min(),
    "max(big)": lambda group: group.big.max(),
    "min(n)": lambda group: group.n.min(),
    "max(word)": lambda group: group.word.dropna().max(),
    "min(kind)": lambda group: group.kind.min(),
    "min(when)": lambda group: group.when.min(),
    "distinct(x)": lambda group: group.x.nunique(),
    "distinct(kind)": lambda group: group.kind.nunique(),
    "distinct(tags)": lambda group: group.tags.dropna().map(repr).nunique(),
    "count(tags)": lambda group: items("tags")(group).count(),
    "mean(tags)": lambda group: items("tags")(group).mean(),
    "max(tags)": lambda group: items("tags")(group).max(),
    "mean(len(words))": lambda group: group.words.map(len).mean(),
    "sum(image)": lambda group: items("image")(group).sum(),
    "std(image)": lambda group: items("image")(group).std(ddof=0),
}


def figure(value):
    if pd.isna(value):
        return None
    return plain(
        value.to_datetime64().astype(first.when.dtype) if isinstance(value, pd.Timestamp) else value
    )


aggregates = []
for by in [
    [],
    ["word"],
    ["kind"],
    ["x"],
    ["tags"],
    ["image"],
    ["when", "flag"],
    ["n", "word", "kind"],
]:
    groups = [group for _, group in first.groupby(keys(first, by), sort=False)] if by else [first]
    figures = {call: [figure(of(group)) for group in groups] for call, of in FIGURES.items()}
    aggregates.append(
        {"by": by, "firsts": [int(group.index[0]) for group in groups], "figures": figures}
    )

old = first.head(300).assign(id=np.arange(300) * 7, gone=1)
new = pd.concat(
    [old.drop(columns="gone").sample(280, random_state=1), make(9).assign(id=np.arange(9) * 7 + 1)]
)
new = new.reset_index(drop=True).assign(n=lambda frame: frame.n.astype("float32"), fresh="f")
redrawn = make(len(new))
for name in ["x", "word", "tags", "image"]:
    new[name] = new[name].mask(rng.random(len(new)) < 0.1, redrawn[name])
save(old, "old.parquet")
save(new, "new.parquet")
paired = new[new.id.isin(old.id)]
before = old.reset_index().set_index("id").loc[paired.id].set_index("index")
unequal = pd.DataFrame(
    {
        name: keys(paired, [name]).to_numpy() != keys(before, [name]).to_numpy()
        for name in names
        if name != "n"
    }
)
is_changed = unequal.any(axis=1).to_numpy()
diff = {
    "added": rows(new[~new.id.isin(old.id)]),
    "removed": rows(old[~old.id.isin(new.id)]),
    "changed": rows(paired[is_changed]),
    "before": rows(before[is_changed]),
    "cells": {
        name: np.flatnonzero(flags[is_changed]).tolist()
        for name, flags in unequal.items()
        if flags.any()
    },
}

print(
    json.dumps(
        {
            "order": order.tolist(),
            "comparisons": comparisons,
            "across": across,
            "counts": {
                "duplicates": duplicates(count_keys),
                "within": rows(count_keys[count_keys.isin(count_keys[:30])]),
                "figures": plain(
                    [counts.size, counts.sum(), counts.mean(), counts.std(), counts.min()]
                ),
            },
            "aggregates": aggregates,
            "diff": diff,
        }
    )
)
