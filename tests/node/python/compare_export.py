"""Opens exports with their own Python readers, and compares each with the same selection.

Takes a JSON list of [kind, source, export, rows, ...], and prints how many were compared.
"""

import json
import sys
import warnings

import anndata
import h5py
import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal
from scipy import sparse

warnings.simplefilter("ignore")


def assert_same(actual, expected):
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(actual, expected)
    elif sparse.issparse(expected):
        assert actual.format == expected.format
        assert_same(actual.toarray(), expected.toarray())
    else:
        assert_array_equal(actual, expected, strict=True)


def datasets(group):
    found = {}
    group.visititems(
        lambda name, node: found.update({name: node[()]}) if hasattr(node, "shape") else None
    )
    return found


def groups(pointers, values):
    return np.split(values, pointers[1:-1].astype("int64")) if len(pointers) > 1 else []


def assert_groups(actual, expected, folder, name, rows):
    pointers = f"{folder}pointers"
    kept = groups(actual[pointers], actual[name])
    stored = groups(expected[pointers], expected[name])
    assert len(kept) == len(rows)
    for ours, row in zip(kept, rows, strict=True):
        assert_same(ours, stored[row])


def ragged(source, export, rows):
    expected, actual = datasets(h5py.File(source)), datasets(h5py.File(export))
    assert set(actual) == set(expected) - {"__sizes__"}
    assert_same(actual["is_index_value"], expected["is_index_value"])
    for name in set(actual) - {"pointers", "is_index_value"}:
        assert_groups(actual, expected, "", name, rows)


def children_of(level):
    folder = "_cluster_/sub/"
    return groups(
        level[f"{folder}pointers"], level.get(f"{folder}points", level.get(f"{folder}value_0"))
    )


def hierarchy(source, export, rows, path):
    stored, written = h5py.File(source), h5py.File(export)
    assert list(written) == list(stored)
    assert dict(written.attrs) == dict(stored.attrs)
    name, _, scene = path.strip("/").partition("/")
    levels = [datasets(stored[f"{level}/{scene}"]) for level in stored]
    chosen = list(stored).index(name)
    kept = {chosen: np.array(rows)}
    for at in range(chosen - 1, -1, -1):
        kept[at] = np.flatnonzero(np.isin(levels[at]["super_index"], kept[at + 1]))
    for at in range(chosen + 1, len(levels)):
        kept[at] = np.unique(levels[at - 1]["super_index"][kept[at - 1]])
    for at, level in enumerate(written.values()):
        assert_level(datasets(level), levels[at], kept[at], kept.get(at - 1), kept.get(at + 1))


def assert_level(actual, expected, nodes, below, above):
    batch_keys = ("ptr", "_slice_dict", "_inc_dict", "_num_graphs", "__sizes__")
    assert set(actual) == {key for key in expected if not set(key.split("/")) & set(batch_keys)}
    edges = np.isin(expected.get("edge_index", [[]]), nodes).all(axis=0)
    for key, array in actual.items():
        folder, _, name = key.rpartition("/")
        assert array.dtype == expected[key].dtype, key
        if key == "super_index":
            assert_array_equal(above[array], expected[key][nodes])
        elif key == "edge_index":
            assert_array_equal(nodes[array], expected[key][:, edges])
        elif key == "edge_attr":
            assert_same(array, expected[key][edges])
        elif name in ("_not_indexable_", "is_index_value", "pos_offset"):
            assert_same(array, expected[key])
        elif name == "shape":
            assert array.tolist() == [len(nodes), expected[key][1]]
        elif not folder:
            assert_same(array, expected[key][nodes])
        elif name != "pointers" and folder != "_cluster_/sub":
            assert_groups(actual, expected, f"{folder}/", key, nodes)
    if "_cluster_/sub/pointers" in actual:
        stored = [children_of(expected)[node] for node in nodes]
        below = np.sort(np.concatenate(stored)) if below is None else below
        for ours, theirs in zip(children_of(actual), stored, strict=True):
            assert_array_equal(below[ours], theirs[np.isin(theirs, below)])


def cells(source, export, rows, genes=None):
    anndata.settings.remove_unused_categories = False
    expected = anndata.read_h5ad(source)[rows, genes or slice(None)].copy()
    actual = anndata.read_h5ad(export)
    assert_same(actual.X, expected.X)
    assert_same(actual.var, expected.var)
    assert_same(actual.obs, expected.obs[[]] if genes else expected.obs)
    for name in ["obsp", "varm", "varp", *([] if genes else ["layers", "obsm"])]:
        assert set(getattr(actual, name)) == set(getattr(expected, name)), name
        for key, value in getattr(expected, name).items():
            assert_same(getattr(actual, name)[key], value)
    if expected.raw and not genes:
        assert_same(actual.raw.X, expected.raw.X)
        assert_same(actual.raw.var, expected.raw.var)
    np.testing.assert_equal(dict(actual.uns), dict(expected.uns))


def ten_x(source, export, rows):
    stored, actual = h5py.File(source)["matrix"], anndata.read_h5ad(export)
    parts = tuple(stored[name][()] for name in ["data", "indices", "indptr"])
    assert_same(actual.X, sparse.csc_matrix(parts, shape=stored["shape"][()]).T[rows])
    assert list(actual.obs_names) == list(stored["barcodes"].asstr()[()][rows])
    assert list(actual.var_names) == list(stored["features/name"].asstr())
    assert list(actual.var["gene_ids"]) == list(stored["features/id"].asstr())


def scipy(source, export, rows):
    stored = sparse.load_npz(source)
    assert_same(sparse.load_npz(export), stored.tocsr()[rows].asformat(stored.format))


def npy(source, export, rows):
    assert_same(np.load(export), np.load(source)[rows])


cases = json.loads(sys.argv[1])
for kind, *arguments in cases:
    try:
        globals()[kind](*arguments)
    except Exception as error:
        raise SystemExit(f"{kind} {arguments[0]}: {error!r}") from error
print(len(cases))
