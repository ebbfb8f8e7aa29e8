"""Writes stores as anndata and xarray do, or compares an export with the same selection in them."""

import json
import sys
import warnings
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import xarray as xr
import zarr
from plain import plain
from scipy import sparse

warnings.simplefilter("ignore")
anndata.settings.allow_write_nullable_strings = True
anndata.settings.remove_unused_categories = False
rng = np.random.default_rng(5)


def cells():
    counts = rng.poisson(0.6, (60, 9)).astype("float32")
    obs = pd.DataFrame(
        {
            "stage": pd.Categorical(["late", "early", None] * 20, ["early", "late"], True),
            "reads": pd.array([1, None, 3] * 20, "Int32"),
            "note": pd.array([None if row % 7 == 0 else f"é{row}" for row in range(60)], "string"),
            "flag": [True, False] * 30,
        },
        index=[f"cell{row}" for row in range(60)],
    )
    data = anndata.AnnData(sparse.csr_matrix(counts), obs)
    data.var_names = [f"GENE{column}" for column in range(9)]
    data.raw = data
    data.layers.update(dense=counts * 2, columns=sparse.csc_matrix(counts))
    data.obsm["pca"] = rng.random((60, 3))
    data.obsp["graph"] = sparse.random(60, 60, 0.1, "csr", random_state=1)
    ranks = np.array([("GENE1", 0.5), ("γ", 2.0)], [("name", "O"), ("score", "f4")])
    data.uns.update(title="é", steps={"count": 3, "done": True}, colors=["red"], ranks=ranks)
    data.uns["base"] = None
    return data


def weather():
    heat = rng.normal(280, 5, (12, 3, 4))
    heat[2, 1] = np.nan
    return xr.Dataset(
        {
            "heat": (("time", "lat", "lon"), heat, {"units": "K"}),
            "rain": (("time", "lat"), rng.integers(0, 50, (12, 3)) / 2),
            "site": ("lat", ["north", "middle", "süd"]),
        },
        {"time": pd.date_range("2020-01-01", periods=12), "lat": [1.0, 2, 3], "height": 2.0},
        {"title": "Weather"},
    )


def write(folder):
    data, grid = cells(), weather()
    data.write_h5ad(Path(folder, "cells.h5ad"))
    packed = {"rain": {"dtype": "i2", "scale_factor": 0.5, "_FillValue": -1, "chunks": (5, 2)}}
    for version in [2, 3]:
        anndata.settings.zarr_write_format = version
        data.write_zarr(Path(folder, f"cells-{version}.zarr"))
        grid.to_zarr(Path(folder, f"weather-{version}.zarr"), zarr_format=version, encoding=packed)
    grid["drift"] = (("lon", "time"), rng.random((4, 12)))
    # Below the root there is no layout to cut every axis.
    grid.to_zarr(Path(folder, "crossed.zarr"), group="inner")


def read_cells(path):
    if path.endswith(".zip"):
        return anndata.read_zarr(zarr.open_group(zarr.storage.ZipStore(path), mode="r"))
    return anndata.read_h5ad(path) if path.endswith(".h5ad") else anndata.read_zarr(path)


def assert_same_cells(actual, expected):
    # anndata's own copy of no cells has no `raw`.
    raws = [(actual.raw, expected.raw)] if len(expected) else []
    for own, theirs in [(actual, expected), *raws]:
        pd.testing.assert_frame_equal(own.var, theirs.var)
        assert_same_matrix(own.X, theirs.X)
    pd.testing.assert_frame_equal(actual.obs, expected.obs)
    for group in ["layers", "obsm", "obsp"]:
        own, theirs = getattr(actual, group), getattr(expected, group)
        assert own.keys() == theirs.keys()
        for name in own:
            assert_same_matrix(own[name], theirs[name])
    assert plain(actual.uns) == plain(expected.uns)


def assert_same_matrix(actual, expected):
    assert type(actual) is type(expected)
    dense = [own.toarray() if sparse.issparse(own) else own for own in [actual, expected]]
    np.testing.assert_array_equal(*dense, strict=True)


def compare(cases):
    for source, copy, rows in json.loads(cases):
        if "weather" in source:
            actual = xr.open_zarr(copy, consolidated=True)
            xr.testing.assert_identical(actual, xr.open_zarr(source).isel(time=rows))
        else:
            assert_same_cells(read_cells(copy), read_cells(source)[rows].copy())


def columns(path):
    group = zarr.open_group(path, mode="r")
    names = group.attrs["column-order"]
    print(json.dumps({name: anndata.io.read_elem(group[name]).tolist() for name in names}))


{"write": write, "compare": compare, "columns": columns}[sys.argv[1]](sys.argv[2])
