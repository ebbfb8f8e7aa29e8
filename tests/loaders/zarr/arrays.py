"""Writes a store of each version with an array for every type, codec and fill value, and for a
sweep of shapes. Prints what zarr reads of each."""

import json
import sys
import warnings
from pathlib import Path

import numcodecs
import numpy as np
import zarr
from plain import plain
from zarr import codecs
from zarr.codecs import numcodecs as wrapped

warnings.simplefilter("ignore")
folder = Path(sys.argv[1])
rng = np.random.default_rng(14)
WORDS = np.array(["", "a", "γδ", "naïve", "🙂x"])
RECORD = [("id", "<i4"), ("name", "U5"), ("tag", "S2"), ("score", "<f8")]
NUMBERS = [
    *["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"],
    *[">i2", ">u8", ">f4", ">c16", "M8[ms]", "m8[ns]"],
]


def values(dtype, shape):
    if dtype is str:
        return rng.choice(WORDS, shape).astype(object)
    dtype = np.dtype(dtype)
    if dtype.names:
        records = np.zeros(shape, dtype)
        for name in dtype.names:
            records[name] = values(dtype[name], shape)
        return records
    if dtype.kind == "U":
        return rng.choice(WORDS, shape).astype(dtype)
    if dtype.kind == "S":
        return rng.choice(np.array([b"", b"a", b"bc"]), shape).astype(dtype)
    numbers = rng.integers(0, 2 if dtype.kind == "b" else 100, shape)
    if dtype.kind in "fc":
        numbers = numbers / 8 + (1j if dtype.kind == "c" else 0)
    return np.asarray(numbers).astype(dtype)


def listed(read):
    """deckle lists `NaT` as a missing value."""
    if np.asarray(read).dtype.kind in "Mm" and np.isnat(read).any():
        return plain(np.where(np.isnat(read), None, read.astype("i8")))
    return plain(read)


def add(group, name, dtype="f4", shape=(13, 5), chunks=(5, 3), written=..., **options):
    array = group.create_array(name, shape=shape, dtype=dtype, chunks=chunks, **options)
    if 0 not in shape:
        array[written] = values(dtype, shape)[written]


def add_types(group):
    for number, dtype in enumerate([*NUMBERS, "U5", ">U5", "S2", RECORD, str]):
        add(group, f"types/{number}", dtype)
        add(group, f"scalars/{number}", dtype, (), ())
    binary = zarr.dtype.VariableLengthBytes()
    blobs = group.create_array("types/blobs", shape=5, dtype=binary, chunks=2, fill_value=b"no")
    blobs[:2] = np.array([b"one", b"t\0o"], object)
    add(group, "empty/rows", shape=(0, 4))
    add(group, "empty/columns", shape=(4, 0))
    add(group, "empty/text", str, shape=(0, 4))


def add_fills(group):
    fills = [
        *[("f4", np.nan), ("f8", np.inf), (">f4", -np.inf), ("f2", 0.5), ("f8", -0.0)],
        *[("i8", -(2**63)), ("u8", 2**64 - 1), ("?", True), ("c8", complex(1, np.nan))],
        *[("U3", "é"), ("S3", b"ab"), (str, "none"), ("M8[s]", np.datetime64("2020-01-01"))],
        *[("i4", None), ("M8[s]", None), (str, None), ([("a", "i2"), ("b", "f4")], (3, 1.5))],
    ]
    for number, (dtype, fill) in enumerate(fills):
        add(group, f"fills/{number}", dtype, written=np.s_[6:9, :2], fill_value=fill)


def add_blosc(group, make):
    for name in ["lz4", "lz4hc", "zstd", "zlib", "blosclz"]:
        for shuffle in range(3):
            options = {"compressors": make(name, shuffle)}
            add(group, f"blosc/{name}-{shuffle}", "i4", (700, 3), (512, 2), **options)


def add_sweep(group, has_shards):
    for number in range(24):
        shape = tuple(rng.integers(1, 14, rng.integers(1, 5)).tolist())
        shape = shape if len(shape) < 4 else tuple(length // 3 + 1 for length in shape)
        chunks = tuple(rng.integers(2, 8, len(shape)).tolist())
        options = {"compressors": None} if number % 3 == 0 else {}
        if has_shards and number % 2:
            options["shards"] = tuple(length * int(rng.integers(1, 4)) for length in chunks)
        dtype = str if number % 5 == 0 else ["u1", "i2", "f8"][number % 3]
        written = np.s_[int(rng.integers(0, shape[0])) :]
        add(group, f"sweep/{number}", dtype, shape, chunks, written, **options)


def add_zstd(group):
    """Between them these have every kind of block, of literals and of table."""
    words = b" ".join(rng.choice([b"chunk", b"shard", b"array", b"a", b"of"], 9000))
    contents = {
        "noise": rng.bytes(3000),
        "words": words,
        "few": rng.integers(0, 4, 5000, "u1").tobytes(),
        "runs": bytes(140_000) + words[:60] * 3,
        "floats": rng.normal(20, 5, 36_000).round(2).astype("f4").tobytes(),
    }
    for name, content in contents.items():
        for level in [-5, 3, 19]:
            values = np.frombuffer(content[: len(content) // 4 * 4], "u4")
            codec = codecs.ZstdCodec(level=level, checksum=level == 3)
            options = {"chunks": values.shape, "compressors": codec}
            group.create_array(f"zstd/{name}{level}", data=values, **options)


def version_2(group):
    add_blosc(group, lambda name, shuffle: numcodecs.Blosc(name, 5, shuffle))
    for codec in [numcodecs.Zlib(3), numcodecs.GZip(3), numcodecs.LZ4(), numcodecs.Zstd(3), None]:
        name = codec.codec_id if codec else "none"
        add(group, f"codecs/{name}", compressors=codec)
        add(group, f"codecs/{name}-text", str, compressors=codec)
    for dtype, codec in [
        ("i4", numcodecs.Delta("i4")),
        ("f4", numcodecs.Shuffle(4)),
        *[("i2", checksum()) for checksum in [numcodecs.CRC32, numcodecs.Adler32]],
        *[("i2", checksum()) for checksum in [numcodecs.Fletcher32, numcodecs.CRC32C]],
    ]:
        add(group, f"codecs/{codec.codec_id}", dtype, filters=[codec])
    for name, dtype, codec in [
        ("narrow-delta", "i8", numcodecs.Delta("i8", "i1")),
        ("float-delta", "f4", numcodecs.Delta("f4")),
        ("scaled", "f8", numcodecs.FixedScaleOffset(3.3, 7, "f8", "i2")),
        ("quantize", "f8", numcodecs.Quantize(1, "f8", "f4")),
        ("bitround", "f4", numcodecs.BitRound(3)),
        ("astype", "f8", numcodecs.AsType("f2", "f8")),
        ("packbits", "?", numcodecs.PackBits()),
    ]:
        add(group, f"lossy/{name}", dtype, filters=[codec])
    add(group, "orders/fortran", "i2", (9, 4, 5), (4, 3, 2), order="F")
    add(group, "orders/text", str, order="F")
    add(group, "keys/nested", chunk_key_encoding={"name": "v2", "separator": "/"})


def version_3(group):
    add_zstd(group)
    shuffles = ["noshuffle", "shuffle", "bitshuffle"]
    add_blosc(group, lambda name, shuffle: codecs.BloscCodec(cname=name, shuffle=shuffles[shuffle]))
    for name, compressors in {
        "gzip": [codecs.GzipCodec()],
        "checked": [codecs.ZstdCodec(checksum=True), codecs.Crc32cCodec()],
        "zlib": [wrapped.Shuffle(elementsize=4), wrapped.Zlib(level=2)],
        "lz4": [wrapped.LZ4()],
    }.items():
        add(group, f"codecs/{name}", compressors=compressors)
    add(group, "codecs/delta", "i4", filters=[wrapped.Delta(dtype="i4")])
    add(group, "codecs/big", "i4", serializer=codecs.BytesCodec(endian="big"), fill_value=7)
    add(group, "lossy/scaled", "f8", filters=[wrapped.FixedScaleOffset(offset=3, scale=7)])
    for name, dtype in {"numbers": "i2", "text": str, "wide": "c16"}.items():
        turn = [codecs.TransposeCodec(order=(1, 2, 0))]
        add(group, f"orders/{name}", dtype, (9, 4, 5), (4, 3, 2), filters=turn)
    for name in ["default", "v2"]:
        for number, separator in enumerate("./"):
            keys = {"name": name, "separator": separator}
            add(group, f"keys/{name}-{number}", chunk_key_encoding=keys)
    for end in ["start", "end"]:
        shards = {"shape": (10, 6), "index_location": end}
        add(group, f"shards/{end}", shards=shards, written=np.s_[8:], fill_value=np.nan)
    inner = codecs.ShardingCodec(chunk_shape=(5, 3))
    add(group, "shards/compressed", chunks=(10, 6), serializer=inner, written=np.s_[6:])
    outer = codecs.ShardingCodec(chunk_shape=(10, 6), codecs=[inner])
    add(group, "shards/nested", chunks=(20, 6), serializer=outer, compressors=None)


expected = {}
for version, add_own in [(2, version_2), (3, version_3)]:
    path = folder / f"v{version}.zarr"
    attributes = {"title": "é", "limits": [1, 2.5, float("inf")], "more": {"none": None}}
    root = zarr.create_group(path, zarr_format=version, attributes=attributes)
    add_types(root)
    add_fills(root)
    add_sweep(root, has_shards=version == 3)
    add_own(root)
    members = zarr.consolidate_metadata(path).members(max_depth=None)
    expected[path.name] = {
        name: {"shape": node.shape, "values": listed(node[...])}
        for name, node in members
        if isinstance(node, zarr.Array)
    }
    # An export keeps all that lies beside its table, so this one carries the whole store.
    add(root, "rows", "i4", (3,), (2,))
    zarr.consolidate_metadata(path)
print(json.dumps(expected))
