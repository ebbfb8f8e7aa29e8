"""Writes datasets as their libraries do, each once clean and once with faults planted in it."""

import io
import sys
from pathlib import Path

import anndata
import datasets
import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

folder = Path(sys.argv[1])
rng = np.random.default_rng(5)


def reviews(rows, first_id):
    ids = np.arange(rows) + first_id
    return pd.DataFrame(
        {
            "id": ids,
            "sample_id": [f"s{own}" for own in ids],
            "user_id": rng.integers(20, size=rows),
            "text": [f"review {own}" for own in rng.permutation(ids)],
            "score": rng.normal(size=rows),
            "tokens": [rng.integers(99, size=rng.integers(5)).tolist() for _ in ids],
            "language": rng.choice(["en", "de"], rows).astype(object),
            "source": rng.choice(["web", "app"], rows),
            "label": rng.choice(["good", "bad", "mixed"], rows, p=[0.6, 0.3, 0.1]).astype(object),
        },
        index=pd.Index([f"key {own}" for own in ids], name="review"),
    )


def copy(frame, row, source, source_row):
    for name in ["user_id", "text", "score", "tokens", "language", "source", "label"]:
        frame.iat[row, frame.columns.get_loc(name)] = source[name].iloc[source_row]


def save_splits(name, splits):
    (folder / name).mkdir()
    for split, frame in splits.items():
        frame.to_parquet(folder / name / f"{split}.parquet")


splits = {"train": reviews(400, 0), "validation": reviews(50, 400), "test": reviews(50, 450)}
save_splits("clean", splits)
train, validation, test = splits.values()
for row, source_row in [(300, 7), (20, 7), (51, 50), (91, 90)]:
    copy(train, row, train, source_row)
train.iloc[[90, 91], -1] = ["good", "bad"]
copy(validation, 3, train, 100)
copy(test, 5, train, 101)
copy(test, 2, validation, 40)
train.iloc[[200, 201], -1] = "godo"
train.iloc[[11, 12], train.columns.get_loc("language")] = None
test.iloc[30, test.columns.get_loc("score")] = np.inf
for frame in splits.values():
    frame["source"] = "web"
save_splits("planted", splits)

whole = pd.concat([reviews(40, 0).assign(split="train"), reviews(20, 40).assign(split="test")])
whole.drop(columns="tokens").to_csv(folder / "clean.csv", index=False)
copy(whole, 45, whole, 2)
copy(whole, 9, whole, 8)
whole.drop(columns="tokens").to_csv(folder / "planted.csv", index=False)

pixels = rng.integers(256, size=(80, 8, 8, 3), dtype="uint8")
labels = np.arange(80) % 4


def save_pictures(name):
    sides = {"train": slice(0, 60), "test": slice(60, 80)}
    arrays = {
        f"{axis}_{split}": own[rows]
        for split, rows in sides.items()
        for axis, own in [("x", pixels), ("y", labels)]
    }
    np.savez(folder / f"{name}.npz", **arrays)

    def encoded(row):
        file = io.BytesIO()
        Image.fromarray(pixels[row]).save(file, "png")
        return {"bytes": file.getvalue(), "path": f"{row}.png"}

    features = datasets.Features(image=datasets.Image(), y=datasets.ClassLabel(names=list("abcd")))
    for split, rows in sides.items():
        columns = {"image": [encoded(row) for row in range(80)[rows]], "y": labels[rows]}
        datasets.Dataset.from_dict(columns, features).to_parquet(
            folder / f"{name}-hub/{split}.parquet"
        )


save_pictures("clean")
pixels[64] = pixels[12]
save_pictures("planted")

counts = rng.poisson(0.1, (60, 300)).astype("float32")
obs = pd.DataFrame(
    {"kind": ["T", "B"] * 30}, pd.Index([f"c{row}" for row in range(60)], name="barcode")
)
anndata.AnnData(sparse.csr_matrix(counts), obs).write_h5ad(folder / "clean.h5ad")
counts[31], counts[40, 3] = counts[4], np.nan
anndata.AnnData(sparse.csr_matrix(counts), obs).write_h5ad(folder / "planted.h5ad")

texts = [f"review {row}" for row in range(40)]
leaking = pd.DataFrame({"text": [*texts[:39], texts[0]], "label": np.arange(40) % 2})
for name, splits in {
    "holdout": ["train", "holdout"],
    "fer": ["Training", "PublicTest"],
    "numbered": [0, 1],
    "unassigned": ["train", None],
}.items():
    leaking.assign(split=np.repeat(splits, [30, 10])).to_csv(folder / f"{name}.csv", index=False)
leaking.assign(split=[f"fold {row // 2}" for row in range(40)]).to_csv(folder / "folds.csv")

manifest = leaking.drop(columns="text").assign(
    image_id=[f"image {row}" for row in [*range(39), 3]], source=["a", "a", "b", "b"] * 10
)
manifest.to_csv(folder / "manifest.csv", index=False)

(folder / "renamed").mkdir()
weighted = pd.DataFrame({"text": texts, "weight": np.arange(40) % 3})
weighted[:30].to_csv(folder / "renamed/train.csv", index=False)
weighted[30:].rename(columns={"text": "body"}).to_csv(folder / "renamed/test.csv", index=False)

files = [{"bytes": None, "path": f"{row}.png"} for row in [*range(15), 4]]
file = io.BytesIO()
Image.fromarray(pixels[0]).save(file, "png")
files[0]["bytes"] = file.getvalue()
pd.DataFrame({"image": files}).to_parquet(folder / "mixed.parquet")
