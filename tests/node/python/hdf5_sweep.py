"""Writes datasets of seeded shapes, chunks, largest shapes, filters and library versions."""

import json
import sys
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

DTYPES = [
    "u1",
    "<i2",
    ">i2",
    "<i4",
    ">u4",
    "<i8",
    "<f2",
    "<f4",
    ">f4",
    "<f8",
    ">f8",
    "?",
    "S5",
    "c8",
]
BLOSC = [
    hdf5plugin.Blosc(cname=codec, shuffle=shuffle)
    for codec in ["blosclz", "lz4", "lz4hc", "zlib", "zstd"]
    for shuffle in range(3)
]
FILTERS = [
    *[{}] * 6,
    *[{"compression": "gzip", "shuffle": True}] * 3,
    {"compression": "gzip"},
    {"compression": "gzip", "fletcher32": True},
    {"compression": "lzf"},
    {"compression": "lzf", "shuffle": True},
    {"shuffle": True},
    hdf5plugin.Zstd(),
    hdf5plugin.LZ4(),
    hdf5plugin.LZ4(nbytes=64),
    *[hdf5plugin.Bitshuffle(cname=codec) for codec in ["none", "lz4", "zstd"]],
    *BLOSC,
]

rng = np.random.default_rng(7)


def pick(choices):
    return choices[rng.integers(len(choices))]


def add(file, name):
    dtype = np.dtype(pick(DTYPES))
    shape = [int(rng.integers(1, limit)) for limit in pick([[3000], [60, 40], [14, 9, 8]])]
    chunks = [int(rng.integers(1, length + 1)) for length in shape]
    largest = [pick([length, length, length + int(rng.integers(1, 30)), None]) for length in shape]
    options = dict(pick(FILTERS))
    if not options and dtype.kind in "iu" and rng.random() < 0.4:
        options["scaleoffset"] = 0
    if dtype.kind in "iuf":
        options["fillvalue"] = pick([0, 9])
    dataset = file.create_dataset(
        name, shape, dtype, chunks=tuple(chunks), maxshape=tuple(largest), **options
    )
    data = rng.integers(0, pick([2, 100]), shape).astype(dtype)
    written = tuple(slice(pick([0, 0, length // 2]), None) for length in shape)
    dataset[written] = data[written]


def add_special(file):
    """What needs a size or a setting that the seeded datasets never reach."""
    ramp = np.tile(rng.integers(0, 255, 9000).astype("u1"), 30)
    for number, options in enumerate(FILTERS[9:]):
        file.create_dataset(f"long_{number}", data=ramp.view("<i4"), chunks=(67000,), **options)
    settings = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    settings.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    grid = np.arange(35).reshape(7, 5)
    file.create_dataset("implicit", data=grid, chunks=(2, 2), maxshape=(9, 8), dcpl=settings)
    file.create_dataset("many_chunks", data=np.arange(20000), chunks=(3,), maxshape=(None,))
    file.create_dataset("never_written", (4, 3), "<i4", fillvalue=-7)
    narrow = h5py.h5t.STD_I16BE.copy()
    narrow.set_precision(11)
    narrow.set_offset(3)
    file.create_dataset("eleven_bits", data=[-1000, -1, 0, 999], dtype=h5py.Datatype(narrow))


paths = []
for version in ["earliest", "v108", "v110", "latest"]:
    paths.append(str(Path(sys.argv[1]) / f"{version}.h5"))
    with h5py.File(paths[-1], "w", libver=(version, "latest")) as file:
        for number in range(100):
            add(file, f"d{number}")
        if version in ("earliest", "latest"):
            add_special(file)
print(json.dumps(paths))
