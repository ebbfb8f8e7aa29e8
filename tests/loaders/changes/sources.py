"""A file of five rows in each layout and format, as its own library writes it."""

import decimal
import json
import pickle

import anndata
import datasets
import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import webdataset
import xarray as xr
import zarr
from PIL import Image
from scipy import sparse

random = np.random.default_rng(16)
N = np.arange(5)
WORDS = ["ant", "bee", "cat", "dog", "eel"]
SIZES = np.array([2, 1, 3, 0, 2])
POINTERS = np.r_[0, SIZES.cumsum()]


def quarters(*shape):
    return random.integers(0, 8, shape).astype("float32") / 4


def frame():
    kind = pd.Categorical(list("babba"), ["b", "a", "unused"], ordered=True)
    columns = {"n": N, "m": N * 2, "x": N / 2, "word": WORDS, "kind": kind, "flag": N > 2}
    return pd.DataFrame(columns, index=pd.Index([f"r{n}" for n in N], name="key"))


def cells(folder):
    matrix = sparse.csr_matrix(quarters(5, 3))
    obs = frame().assign(count=pd.array(N, dtype="Int32"))
    var = pd.DataFrame({"length": [7, 8, 9]}, index=["g0", "g1", "g2"])
    data = anndata.AnnData(matrix, obs, var, obsm={"pca": quarters(5, 2)})
    data.layers["counts"] = matrix.tocsc()
    data.write_h5ad(folder / "cells.h5ad", compression="gzip")
    data.write_zarr(folder / "cells.zarr")
    with h5py.File(folder / "10x.h5", "w") as file:
        own = file.create_group("GRCh38")
        own.update(data=matrix.data, indices=matrix.indices, indptr=matrix.indptr, shape=[3, 5])
        own.update(barcodes=np.array(WORDS, "S"), genes=var.index.values.astype("S"))
        own["gene_names"] = own["genes"][:]
    for kind in ("csr", "csc", "coo"):
        sparse.save_npz(folder / f"{kind}.npz", matrix.asformat(kind))


def frames(folder):
    times = frame().assign(when=pd.date_range("2024-03-01", periods=5, tz="Europe/Oslo"))
    times.assign(count=pd.array(N, dtype="Int32")).to_pickle(folder / "frame.pkl")
    times.set_index("m", append=True).to_pickle(folder / "levels.pkl")
    times.groupby("word").agg({"n": ["min", "max"]}).to_pickle(folder / "wide.pkl")
    pd.DataFrame(quarters(5, 2)).to_pickle(folder / "numbered.pkl")
    times["word"].to_hdf(folder / "series.h5", key="series")
    times.drop(columns="kind").to_hdf(folder / "fixed.h5", key="frame")
    times.to_hdf(folder / "table.h5", key="frame", format="table", data_columns=["x"])
    times.assign(count=pd.array(N, dtype="Int32")).to_parquet(folder / "frame.parquet")
    years = frame().set_axis(pd.RangeIndex(2000, 2005, name="year"))
    years.to_feather(folder / "years.arrow")


def arrays(folder):
    columns = {"n": N, "word": np.array(WORDS), "pos": quarters(5, 2)}
    np.savez(folder / "arrays.npz", **columns)
    np.savez(folder / "splits.npz", x_train=quarters(5, 2), y_train=N, x_test=N[:2], y_test=N[:2])
    records = np.rec.fromarrays([N, np.array(WORDS, "S")], names="n,word")
    np.save(folder / "records.npy", records)
    store = zarr.open_group(folder / "arrays.zarr", mode="w", zarr_format=2)
    for name, values in columns.items():
        store[name] = values
    with h5py.File(folder / "arrays.h5", "w") as file:
        file.create_dataset("word", data=np.array(WORDS, "S"), compression="gzip")
        file["colour"] = (N % 2).astype(h5py.enum_dtype({"red": 0, "blue": 1}, "u1"))
    with h5py.File(folder / "records.h5", "w") as file:
        file["rows"] = records
    for name, pointers, items in (("ragged", "pointers", "0"), ("declared", "starts", "pos")):
        with h5py.File(folder / f"{name}.h5", "w") as file:
            file.update({pointers: POINTERS, items: quarters(8, 2), "n": N})
    with h5py.File(folder / "episodes.h5", "w") as file:
        file.create_group("data").attrs.update(env_args="{}", total=SIZES.sum() + 5)
        for n, size in enumerate(SIZES + 1):
            own = file.create_group(f"data/demo_{n}")
            own.update({"actions": quarters(size, 2), "obs/state": quarters(size)})
            own.attrs.update(num_samples=size, task=WORDS[n])
    pairs = [(quarters(2), int(n)) for n in N]
    (folder / "pairs.pkl").write_bytes(pickle.dumps(pairs))
    dicts = [{"n": int(n), "tags": WORDS[:n]} for n in N]
    (folder / "dicts.pkl").write_bytes(pickle.dumps(dicts))


def climate(folder):
    variables = {"heat": (("time", "place"), quarters(5, 2)), "rain": ("time", quarters(5))}
    coordinates = {"time": pd.date_range("2024-03-01", periods=5), "place": [10, 20]}
    data = xr.Dataset(variables | {"wind": ("time", quarters(5))}, coordinates)
    for name in ("heat", "rain"):
        data[name].encoding = {"dtype": "int16", "scale_factor": 0.25, "_FillValue": -9}
    data.to_netcdf(folder / "climate.nc")
    data.to_zarr(folder / "climate.zarr")
    counts = xr.Variable("station", SIZES, {"sample_dimension": "obs"})
    stations = {"counts": counts, "height": ("station", N), "heat": ("obs", quarters(8))}
    xr.Dataset(stations).to_netcdf(folder / "stations.nc")


def hub(folder):
    features = datasets.Features(
        label=datasets.ClassLabel(names=["bad", "good"]),
        grade=datasets.ClassLabel(names=["low", "high"]),
        word=datasets.Value("string"),
    )
    reviews = datasets.Dataset.from_dict({"label": N % 2, "grade": N % 2, "word": WORDS}, features)
    reviews.to_parquet(folder / "reviews.parquet")
    reviews.save_to_disk(folder / "saved", num_shards=2)
    required = pa.list_(pa.field("item", pa.int64(), nullable=False))
    fields = [pa.field("n", pa.int64(), nullable=False), ("tags", required)]
    fields += [("price", pa.decimal128(5, 2)), ("exact", pa.decimal128(30, 2))]
    prices = [decimal.Decimal(int(n)) for n in N]
    strict = pa.table([N, [[1]] * 5, prices, prices], pa.schema(fields))
    pq.write_table(strict, folder / "strict.parquet")


def pictures(folder):
    with webdataset.TarWriter(str(folder / "samples.tar")) as out:
        for n, word in enumerate(WORDS):
            out.write({"__key__": f"k{n}", "cls": n, "txt": word, "json": {"n": n}})
    for n in N:
        (folder / "pets" / WORDS[n % 2]).mkdir(parents=True, exist_ok=True)
        Image.new("L", (2, 2), int(n)).save(folder / "pets" / WORDS[n % 2] / f"{n}.png")
    images = [{"id": 10 + n, "file_name": f"{word}.jpg"} for n, word in enumerate(WORDS)]
    owners = random.permutation(np.repeat(N, SIZES + 1)).tolist()
    annotations = [{"id": k, "image_id": 10 + n, "category_id": 1} for k, n in enumerate(owners)]
    categories = [{"id": 1, "name": "person"}, {"id": 18, "name": "dog"}]
    document = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "coco.json").write_text(json.dumps(document))


def write(folder):
    for some in (cells, frames, arrays, climate, hub, pictures):
        some(folder)
