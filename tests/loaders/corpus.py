"""Opens files with the loader that their source is meant for, and prints each one's complaint."""

import gzip
import json
import pickle
import sys
import warnings
from pathlib import Path


def hdf5(path):
    import h5py
    import hdf5plugin  # noqa: F401

    def read(_, node):
        dict(node.attrs)
        if isinstance(node, h5py.Dataset):
            node[()]

    with h5py.File(path) as file:
        file.visititems(read)


def h5ad(path):
    import anndata

    anndata.read_h5ad(path)


def netcdf(path):
    import netCDF4

    with netCDF4.Dataset(path) as file:
        for variable in file.variables.values():
            variable[...]


def hdfstore(path):
    import pandas as pd

    with pd.HDFStore(path, "r") as store:
        assert store.keys(), "no frames"
        for key in store.keys():  # noqa: SIM118
            store[key]


def npz(path):
    import numpy as np

    dict(np.load(path, allow_pickle=True))


def unpickled(path):
    pickle.loads(Path(path).read_bytes(), encoding="bytes")


def parquet(path):
    import pandas as pd

    pd.read_parquet(path)


def arrow(path):
    import datasets

    datasets.Dataset.from_file(path).to_list()


def delimited(path):
    import pandas as pd

    with open(path, "rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    with (gzip.open if is_gzip else open)(path, "rb") as file:
        pd.read_csv(file, sep="\t", header=None)


def json_value(path):
    json.loads(Path(path).read_bytes())


def json_lines(path):
    import pandas as pd

    pd.read_json(path, lines=True)


def torch_file(path):
    import torch

    torch.load(path, weights_only=True)


def graphs(path):
    from torch_geometric.data import InMemoryDataset

    dataset = InMemoryDataset()
    with warnings.catch_warnings():
        # PyG warns of its own older files, whichever program wrote them.
        warnings.simplefilter("ignore")
        dataset.load(path)
        assert all(graph.validate() for graph in dataset)


def safetensors(path):
    from safetensors import deserialize

    deserialize(Path(path).read_bytes())


def zarr(path):
    import anndata
    import zarr

    anndata.read_zarr(zarr.storage.ZipStore(path))


def webdataset(path):
    import webdataset

    list(webdataset.WebDataset(path, shardshuffle=False).decode())


def complaint(loader, path):
    try:
        globals()[loader](path)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


warnings.simplefilter("ignore")
print(json.dumps([complaint(*job) for job in json.load(sys.stdin)]))
