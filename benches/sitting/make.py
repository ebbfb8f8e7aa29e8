"""Write the benchmark's files with planted faults, and answers.json with the right answers.

Usage: make.py OUTDIR [--scale N]

--scale multiplies every row count. Scale 1 writes about 550 MB.
"""

from __future__ import annotations

import argparse
import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

SEED = 20250301
LEAKS = 5

Answers = dict[str, list[Any]]


def equal_rows(table: pd.DataFrame, columns: list[str]) -> list[int]:
    """Every row that has an equal, each set together, in order of first appearance."""
    sets = table[table.duplicated(columns, keep=False)].groupby(columns, sort=False).ngroup()
    return list(sets.sort_values(kind="stable").index.tolist())


def write_repeats(out: Path, rng: Generator, rows: int) -> Answers:
    """Labelled sentences with no id. 1% of the rows copy another, and 1% only its sentence."""
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = np.array(["".join(rng.choice(letters, n)) for n in rng.integers(2, 9, 5000)], object)
    lengths = rng.integers(4, 20, rows)
    tokens = rng.choice(words, lengths.sum())
    columns = {
        "sentence": np.array(
            [" ".join(tokens[a:b]) for a, b in pairwise([0, *lengths.cumsum()])], object
        ),
        "label": np.array([f"label_{k:03}" for k in rng.integers(0, 200, rows)], object),
        "score": rng.random(rows).round(4),
        "length": lengths.astype(np.int32),
    }
    for names in (list(columns), ["sentence"]):
        copies, originals = rng.choice(rows, (2, rows // 100), replace=False)
        for name in names:
            columns[name][copies] = columns[name][originals]
    table = pd.DataFrame(columns)
    table.to_csv(out / "repeats.csv", index=False, lineterminator="\n")
    table.to_parquet(out / "repeats.parquet", index=False, row_group_size=100_000)
    return {
        "copies": [equal_rows(table, list(columns))],
        "duplicates": [equal_rows(table, ["sentence"])],
    }


def pictures(rng: Generator, count: int) -> NDArray[np.uint8]:
    """Patches of colour under some noise, so that they deflate a little, as photographs do."""
    patches = rng.integers(0, 240, (count, 4, 4, 3), np.uint8).repeat(8, 1).repeat(8, 2)
    return np.asarray(patches + rng.integers(0, 16, patches.shape, np.uint8), np.uint8)


def write_pictures(out: Path, rng: Generator, tests: int) -> Answers:
    """Ten even classes in Keras's arrays, with a few test pictures that are also trained on."""
    x_train, x_test = pictures(rng, 6 * tests), pictures(rng, tests)
    y_train, y_test = ((np.arange(n) % 10).astype(np.uint8)[:, None] for n in (6 * tests, tests))
    leaks = np.sort(rng.choice(tests, LEAKS, replace=False))
    # A multiple of ten rows away, a picture has the same class.
    x_test[leaks] = x_train[leaks + 10 * rng.integers(0, tests // 2, LEAKS)]
    arrays: dict[str, Any] = {
        "x_train": x_train,
        "y_train": y_train,
        "x_test": x_test,
        "y_test": y_test,
    }
    np.savez(out / "pictures.npz", **arrays)
    np.savez_compressed(out / "pictures-deflated.npz", **arrays)
    return {"audit": [["leakage"], leaks.tolist()], "batches": [[7 * tests]]}


def main() -> None:
    parser = argparse.ArgumentParser(description="Write benchmark files with planted faults.")
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, metavar="N")
    args = parser.parse_args()
    if args.scale < 0.001:
        parser.error("--scale must be at least 0.001")
    args.outdir.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(SEED)
    answers = {
        **write_repeats(args.outdir, rng, round(1_000_000 * args.scale)),
        **write_pictures(args.outdir, rng, round(10_000 * args.scale)),
    }
    (args.outdir / "answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    main()
