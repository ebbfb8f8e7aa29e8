"""Writes one small matrix in each sparse layout, and prints it."""

import json
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
from plain import plain
from scipy import sparse

folder = Path(sys.argv[1])
rng = np.random.default_rng(3)
dense = (rng.integers(1, 9, (12, 5)) * (rng.random((12, 5)) < 0.4)).astype("float32")
cells, genes = [f"cell{n}" for n in range(12)], [f"GENE{n}" for n in range(5)]
kinds = pd.Categorical(["b", "a", None] * 4, categories=["b", "a"], ordered=True)


def write_anndata(name, matrix):
    obs = pd.DataFrame(
        {
            "kind": kinds,
            "batch": pd.Categorical([10, 20] * 6),
            "reads": pd.array([1, None, 3] * 4, "Int32"),
            "kept": pd.array([True, False, None] * 4, "boolean"),
            "score": rng.random(12),
        },
        index=cells,
    )
    data = anndata.AnnData(matrix, obs, pd.DataFrame({"length": range(5)}, index=genes))
    data.raw = data.copy()
    data.layers["doubled"] = sparse.csr_matrix(dense * 2)
    data.obsm["umap"] = rng.random((12, 2))
    data.obsm["frame"] = pd.DataFrame({"u": range(12)}, index=cells)
    data.obsp["near"] = sparse.random(12, 12, 0.3, "csr", rng=rng)
    data.varm["loadings"] = rng.random((5, 2))
    data.varp["links"] = rng.random((5, 5))
    data.uns["settings"] = {"name": "demo", "steps": [1, 2], "on": True}
    data.write_h5ad(folder / name)


def write_parts(group, matrix):
    for name in ["data", "indices", "indptr"]:
        group[name] = getattr(matrix, name)


def write_before_08():
    with h5py.File(folder / "old-0.7.h5ad", "w") as file:
        file["X"] = dense
        for name, index, order in [("obs", cells, ["kind"]), ("var", genes, [])]:
            file[f"{name}/_index"] = index
            file[name].attrs.update(
                {
                    "_index": "_index",
                    "column-order": order,
                    "encoding-type": "dataframe",
                    "encoding-version": "0.1.0",
                }
            )
        file["obs/kind"], file["obs/__categories/kind"] = kinds.codes, ["b", "a"]
        file["obs/kind"].attrs["categories"] = file["obs/__categories/kind"].ref


def write_before_07():
    with h5py.File(folder / "old-0.6.h5ad", "w") as file:
        write_parts(file.create_group("X"), sparse.csr_matrix(dense))
        file["X"].attrs.update({"h5sparse_format": "csr", "h5sparse_shape": dense.shape})
        file["obs"] = np.array(
            list(zip(cells, kinds.codes, strict=True)), [("index", "S6"), ("kind", "i1")]
        )
        file["var"] = np.array([(gene,) for gene in genes], [("index", "S5")])
        file["uns/kind_categories"] = np.array(["b", "a"], "S1")


def write_10x(name, group, features):
    with h5py.File(folder / name, "w") as file:
        matrix = file.create_group(group)
        write_parts(matrix, sparse.csc_matrix(dense.T))
        matrix["shape"], matrix["barcodes"] = dense.T.shape, np.array(cells, "S")
        for key, values in zip(features, [genes, [f"ENS{n}" for n in range(5)]], strict=True):
            matrix[key] = np.array(values, "S")


write_anndata("dense.h5ad", dense)
write_anndata("csr.h5ad", sparse.csr_matrix(dense))
write_anndata("csc.h5ad", sparse.csc_matrix(dense))
write_before_08()
write_before_07()
write_10x("10x.h5", "matrix", ["features/name", "features/id"])
write_10x("10x-2.h5", "GRCh38", ["gene_names", "genes"])
for order in ["csr", "csc", "coo"]:
    sparse.save_npz(folder / f"{order}.npz", sparse.coo_matrix(dense).asformat(order))
print(json.dumps(plain(dense)))
