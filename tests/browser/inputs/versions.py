"""Writes two versions of some tables into the folder that is named."""

import io
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

root = Path(sys.argv[1])


def write_stock() -> None:
    old = pd.DataFrame({"id": range(100, 120), "shelf": list("abcd") * 5, "count": range(20)})
    new = old.set_index("id").drop([101, 102])
    new.loc[105, "count"] = 50
    new.loc[107] = ["<i>z</i>", 70]
    new.loc[200] = ["e", 1]
    old.to_csv(root / "old.csv", index=False)
    old[::-1].to_parquet(root / "same.parquet", index=False)
    new.assign(checked=True).reset_index()[::-1].to_parquet(root / "new.parquet", index=False)
    (root / "splits").mkdir()
    old[:15].to_csv(root / "splits/train.csv", index=False)
    old[12:].to_csv(root / "splits/test.csv", index=False)


def png(colour: str) -> dict[str, bytes | None]:
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG")
    return {"bytes": file.getvalue(), "path": None}


def write_rich(name: str, colour: str, element: float, word: str) -> None:
    vectors = np.zeros((3, 600), np.float32)
    vectors[0, [500, 550]] = element
    columns = {
        "id": [0, 1, 2],
        "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), 600),
        "image": [png("black"), png(colour), png("white")],
        "text": ["", "", "long " * 200 + word],
    }
    features = {"info": {"features": {"image": {"_type": "Image"}}}}
    pq.write_table(pa.table(columns, metadata={"huggingface": json.dumps(features)}), root / name)


write_stock()
write_rich("before.parquet", "red", 0.1, "day")
write_rich("after.parquet", "blue", 0.2, "night")
