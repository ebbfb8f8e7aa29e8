"""Landscapes in two splits, with the faults that an audit finds."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from landscapes import SCENES, as_png, features_of, landscape
from numpy.random import Generator

LENGTHS = {"train": 48, "test": 20}
# The rows of `train` that some rows of each split are copies of.
COPIES = {"train": {31: 4, 40: 17, 45: 22}, "test": {2: 9, 5: 27, 8: 13, 11: 38, 14: 1, 18: 34}}
MISLABELLED = {"train": [45], "test": [5]}


def write_leaky(path: Path, rng: Generator) -> None:
    names = list(SCENES)
    labels = {split: rng.permutation(length) % len(names) for split, length in LENGTHS.items()}
    pictures = {
        split: [as_png(landscape(names[label], rng)) for label in own]
        for split, own in labels.items()
    }
    path.mkdir(exist_ok=True)
    for split in LENGTHS:
        for row, source in COPIES[split].items():
            pictures[split][row] = pictures["train"][source]
            shift = int(row in MISLABELLED[split])
            labels[split][row] = (labels["train"][source] + shift) % len(names)
        columns = {
            "image": [{"bytes": picture, "path": None} for picture in pictures[split]],
            "label": labels[split],
        }
        pq.write_table(pa.table(columns, metadata=features_of()), path / f"{split}.parquet")
    keys = [f"{split}.parquet" for split in LENGTHS]
    path.with_suffix(".json").write_text(json.dumps(keys) + "\n")
