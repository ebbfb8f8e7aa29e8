"""Writes datasets with planted faults into the folder that is named."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from datasets import ClassLabel, Dataset, Features, Image, Value
from PIL.Image import new

root = Path(sys.argv[1])
rng = np.random.default_rng(16)

LENGTHS = {"train": 60, "validation": 30, "test": 40}
# A row, the row that it is a copy of, and whether its label is the other one.
COPIES = [
    (("train", 20), ("train", 3), False),
    (("train", 21), ("train", 3), False),
    (("train", 25), ("train", 7), True),
    (("validation", 1), ("train", 5), False),
    (("test", 2), ("train", 9), False),
    (("test", 4), ("train", 12), True),
    (("test", 6), ("validation", 3), False),
]


def write_pets() -> None:
    """Each picture is of one colour, whose red tells its split and whose green tells its row."""
    rows = {
        split: [
            {
                "id": 100 * k + row,
                "image": new("RGB", (16, 16), (100 * k, row, 0)),
                "label": row % 2,
            }
            for row in range(length)
        ]
        for k, (split, length) in enumerate(LENGTHS.items())
    }
    for (split, row), (earlier, source), is_mislabelled in COPIES:
        original = rows[earlier][source]
        rows[split][row] |= {
            "image": original["image"],
            "label": original["label"] ^ is_mislabelled,
        }
    label = ClassLabel(names=["cat", "<b>dog</b>"])
    features = Features({"id": Value("int64"), "image": Image(), "label": label})
    for split, own in rows.items():
        Dataset.from_list(own, features).to_parquet(root / "pets" / f"{split}.parquet")


def write_frames() -> None:
    frame = pd.DataFrame({"size": rng.permutation(60), "target": ["a", "b"] * 30})
    frame["weight"] = rng.random(60).round(3)
    frame.to_parquet(root / "clean.parquet")
    ratios = ["#DIV/0!", *range(59)]
    frame[["size"]].assign(ratio=ratios).to_csv(root / "doubtful.csv", index=False)

    frame.loc[[10, 11], "weight"] = None
    frame.loc[[30, 31]] = frame.loc[[2, 3]].to_numpy()
    frame.assign(source="web", version=2).to_parquet(root / "untidy.parquet")


CARD = """---
configs:
- config_name: default
  data_files:
  - {split: train, path: a.csv}
  - {split: holdout, path: b.csv}
---
"""


def write_splits() -> None:
    """Row 8 is row 1 again, in splits that a column or a card names."""
    frame = pd.DataFrame({"text": list("abcdefghbj"), "split": ["train"] * 5 + ["test"] * 5})
    frame.to_csv(root / "one.csv", index=False)
    (root / "carded").mkdir()
    (root / "carded/README.md").write_text(CARD)
    for name, rows in {"a.csv": frame[:5], "b.csv": frame[5:]}.items():
        rows.assign(code=rows.text.map(ord))[["text", "code"]].to_csv(
            root / "carded" / name, index=False
        )


def write_large() -> None:
    """Every test row is in train, which has them backwards."""
    values = np.arange(100_000)
    (root / "large").mkdir()
    for split, own in {"train": values[::-1], "test": values}.items():
        pd.DataFrame({"value": own * 3}).to_parquet(root / "large" / f"{split}.parquet")
    long = rng.random((1000, 1000))
    long[999] = long[500]
    np.save(root / "long.npy", long)


write_splits()
write_pets()
write_frames()
write_large()
