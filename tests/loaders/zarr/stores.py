"""Writes the stores that are served, damaged or made stale. Most hold the numbers from 0 up."""

import sys
import warnings
from pathlib import Path

import numcodecs
import numpy as np
import zarr

warnings.simplefilter("ignore")
folder = Path(sys.argv[1])
NOISE = np.random.default_rng(3).integers(0, 2**31, (40_000, 8), "i4")
NOISE[:, 0] = np.arange(len(NOISE))


def group(name, version=3, is_consolidated=True):
    root = zarr.create_group(folder / f"{name}.zarr", zarr_format=version)
    for name in ["a", "inner/b"]:
        root.create_array(name, shape=12, dtype="i4", chunks=4, fill_value=-1)[:8] = np.arange(8)
    if is_consolidated:
        zarr.consolidate_metadata(root.store)
    return root


for name, options in {
    "long-2": {"zarr_format": 2},
    "long-3": {},
    "long-plain": {"compressors": None},
    "long-sharded": {"shards": (20_000, 8)},
}.items():
    root = zarr.create_group(folder / f"{name}.zarr", zarr_format=options.pop("zarr_format", 3))
    root.create_array("x", data=NOISE, chunks=(2000, 8), **options)
    zarr.consolidate_metadata(root.store)

for version in [2, 3]:
    group(f"small-{version}", version)
    group(f"loose-{version}", version, is_consolidated=False)
    group(f"stale-{version}", version)["a"].append(np.array([5], "i4"))
    lone = folder / f"lone-{version}.zarr"
    zarr.create_array(lone, data=np.arange(6), chunks=(4,), zarr_format=version)

group("bz2", 2, False).create_array("odd", data=np.arange(3), compressors=numcodecs.BZ2())
zarr.create_array(folder / "vast.zarr", shape=(10**6, 10**6), chunks=(100, 100), dtype="f4")
zarr.create_array(folder / "many.zarr", data=np.arange(1100, dtype="i2"), chunks=(1,))

root = zarr.create_group(folder / "victim.zarr")
numbers, words = np.arange(600, dtype="i4") % 50, np.array(["a", "bc", ""] * 20, "T")
root.create_array("zstd", data=numbers, chunks=(300,))
root.create_array("blosc", data=numbers, chunks=(300,), compressors=zarr.codecs.BloscCodec())
root.create_array("plain", data=numbers, chunks=(300,), compressors=None)
root.create_array("sharded", data=numbers, chunks=(100,), shards=(300,))
root.create_array("text", data=words, chunks=(30,), compressors=None)
