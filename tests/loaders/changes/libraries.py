"""Each library's own reading of an export, as columns under the names that its table had."""

import json
import pickle
from pathlib import Path

import anndata
import datasets
import h5py
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import scanpy
import webdataset
import xarray as xr
import zarr
from command import main
from pycocotools.coco import COCO
from scipy import sparse
from sources import write

datasets.disable_progress_bars()


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def of_frame(frame, prefix=""):
    def cells(own):
        if own.dtype.kind == "M":
            return [None if pd.isna(one) else one.timestamp() for one in own]
        return own.astype(object).where(own.notna(), None).tolist()

    def name_of(label):
        return "/".join(filter(None, label)) if isinstance(label, tuple) else str(label)

    is_indexed = frame.index.names != [None]
    frame = frame.reset_index() if is_indexed else frame
    frame = frame.set_axis(list(map(name_of, frame.columns)), axis=1)
    columns = {prefix + name: cells(own) for name, own in frame.items()}
    for name, own in frame.items():
        columns[f"type of {name}"] = str(own.dtype)
        if own.dtype == "category":
            columns[f"type of {name}"] = ("<" if own.cat.ordered else ",").join(own.cat.categories)
    return columns


def read_cells(path):
    return (anndata.read_zarr if path.endswith(".zarr") else anndata.read_h5ad)(path)


def cells(path):
    data = read_cells(path)
    layers = {f"layers/{name}": dense(own) for name, own in data.layers.items()}
    obsm = {f"obsm/{name}": own for name, own in data.obsm.items()}
    genes = {"genes": list(data.var_names)}
    return {"X": dense(data.X)} | of_frame(data.obs, "obs/") | layers | obsm | genes


def genes(path):
    data = read_cells(path)
    return of_frame(data.var) | dict(data.varm) | {"_index": list(data.var_names)}


def ten_x(path):
    data = scanpy.read_10x_h5(path)
    return {"X": dense(data.X), "obs/_index": list(data.obs_names)}


def hdf5(path):
    with h5py.File(path) as file:
        if "rows" in file:
            return fields(file["rows"][:])
        pointers = file.get("pointers", file.get("starts"))
        columns = {name: anndata.io.read_elem(own) for name, own in file.items()}
        for name, own in file.items():
            if isinstance(own, h5py.Group):
                columns[name] = of_frame(pd.DataFrame({name: columns[name]}))[name]
                continue
            stored = h5py.check_enum_dtype(own.dtype) or own.dtype
            columns[f"type of {name}"] = f"{stored} {own.compression}"
            if pointers and len(own) == pointers[-1]:
                columns[name] = np.split(own[:], pointers[1:-1])
        return columns


def level(path):
    with h5py.File(path) as file:
        arrays = file["level_1"].items()
        return {name: own[:] for name, own in arrays if name in ("pos", "log_size", "weight")}


def episodes(path):
    with h5py.File(path) as file:
        demos = list(file["data"].values())
        steps = [len(demo["actions"]) for demo in demos]
        assert steps == [demo.attrs["num_samples"] for demo in demos]
        assert sum(steps) == file["data"].attrs["total"]
        columns = {name: [demo.attrs.get(name) for demo in demos] for name in ("task", "weight")}
        names = ("actions", "obs/state", "obs/twice")
        return columns | {name: [demo[name][:] for demo in demos] for name in names}


def fields(records):
    return {name: records[name] for name in records.dtype.names}


def numpy(path):
    loaded = np.load(path)
    return fields(loaded) if path.endswith(".npy") else dict(loaded)


def people(path):
    record = np.load(path, allow_pickle=True)
    ranges = record["optional"].item()["frame_range"]
    assert record["__instance_num__"] == len(record["bbox_xywh"]) == ranges[-1][1]
    boxes = {name: [record[name][a:b] for a, b in ranges] for name in ("bbox_xywh", "twice")}
    return boxes | {name: record[name] for name in ("image_path", "weight")}


def store(path):
    arrays = list(zarr.open_group(path, mode="r").arrays())
    types = {f"type of {name}": str(own.dtype) for name, own in arrays}
    return {name: own[:] for name, own in arrays} | types


def pickled(path):
    rows = pickle.loads(Path(path).read_bytes())
    if isinstance(rows[0], tuple):
        rows = [dict(zip(("x", "y", "weight"), row, strict=False)) for row in rows]
    return {name: [row[name] for row in rows] for name in rows[0]}


def netcdf(path):
    with xr.open_dataset(path) as data:
        ends = data["counts"].values.cumsum()[:-1] if "counts" in data else None
        columns = {}
        for name, own in data.variables.items():
            values = own.values.astype("M8[s]") if own.dtype.kind == "M" else own.values
            columns[name] = np.split(values, ends) if own.dims[0] == "obs" else values
            columns[f"type of {name}"] = f"{own.encoding['dtype']} by {' '.join(own.dims)}"
        return columns


def arrow(path):
    table = pq.read_table(path)
    types = {
        f"type of {own.name}": f"{own.type}{'' if own.nullable else '!'}" for own in table.schema
    }
    numbers = {"price": table["price"].cast("float64"), "exact": table["exact"].cast("string")}
    return table.to_pydict() | {name: own.to_pylist() for name, own in numbers.items()} | types


def hub(path):
    if Path(path).is_file():
        data = datasets.Dataset.from_parquet(path, cache_dir=Path(path).parent)
    else:
        data = datasets.load_from_disk(path)
    names = {f"type of {name}": getattr(own, "names", None) for name, own in data.features.items()}
    return data.to_dict() | names


def samples(path):
    rows = list(webdataset.WebDataset(path, shardshuffle=False).decode())
    return {name: [row.get(name) for row in rows] for name in rows[0]}


def pets(path):
    files = sorted(Path(path).glob("*/*.png"), key=lambda file: file.name)
    columns = {"files": [f"{file.parent.name}/{file.name}" for file in files]}
    if (Path(path) / "metadata.jsonl").exists():
        data = datasets.load_dataset("imagefolder", data_dir=path, cache_dir=f"{path}-cache")
        columns |= data["train"].remove_columns("image").to_dict()
    return columns


def coco(path):
    own = COCO(path)
    assert len(own.anns) == len(json.loads(Path(path).read_text())["annotations"])
    images = own.dataset["images"]
    columns = {name: [image[name] for image in images] for name in images[0]}
    return columns | {"annotations": [own.imgToAnns[image["id"]] for image in images]}


LOADERS = {
    "matrix": lambda path: {"X": sparse.load_npz(path).toarray()},
    "frame": lambda path: of_frame(pd.read_pickle(path)),
    "hdfStore": lambda path: of_frame(pd.read_hdf(path)),
    "parquet": lambda path: of_frame(pd.read_parquet(path)),
    "feather": lambda path: of_frame(pd.read_feather(path)),
}
OWN = (cells, genes, ten_x, hdf5, level, episodes, numpy, people, store, pickled, netcdf, arrow)
main(write, LOADERS | {loader.__name__: loader for loader in (*OWN, hub, samples, pets, coco)})
