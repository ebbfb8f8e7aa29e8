"""Writes the stores of benches/zarr.mjs into a folder. Each has one matrix of 51 MB, called `x`."""

import sys
import warnings
from pathlib import Path

import numcodecs
import numpy as np
import zarr

SHAPE, CHUNKS, SHARDS = (200_000, 64), (4_000, 64), (40_000, 64)


def write(folder: Path) -> None:
    # Measurements with two decimals compress about as well as real ones do.
    values = np.random.default_rng(14).normal(20, 5, SHAPE).round(2).astype("float32")
    old = zarr.create_group(folder / "v2-blosc.zarr", zarr_format=2)
    old.create_array("x", data=values, chunks=CHUNKS, compressors=numcodecs.Blosc("lz4"))
    plain = zarr.create_group(folder / "v3-zstd.zarr")
    plain.create_array("x", data=values, chunks=CHUNKS)
    sharded = zarr.create_group(folder / "v3-sharded.zarr")
    sharded.create_array("x", data=values, chunks=(1_000, 64), shards=SHARDS)
    for group in [old, plain, sharded]:
        zarr.consolidate_metadata(group.store)


warnings.simplefilter("ignore")
write(Path(sys.argv[1]))
