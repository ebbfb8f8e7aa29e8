"""Write files of every kind into a folder, and print what each should read as."""

import collections
import gzip
import json
import os
import pickle
import sys
import zipfile

import numpy as np
from describe import arrays, binary, dense, masked, ragged, record
from safetensors.numpy import save_file

RNG = np.random.default_rng(5)
NUMBERS = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
UNITS = ["Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns"]
TIMES = [f"{kind}8[{unit}]" for kind in "Mm" for unit in UNITS]
RECORDS = [
    [("id", ">i4"), ("at", [("xy", "<f4", (2,)), ("name", "<U3")]), ("when", "<M8[ms]")],
    np.dtype([("a", "u1"), ("b", ">f8"), ("c", "S2")], align=True),
    {"names": ["it's", 'a "b"\\\n', "é"], "formats": ["i2", "?", "c8"], "offsets": [2, 5, 8]},
    [(("a title", "titled"), "i2"), ("grid", [("cell", "u1")], (2, 2))],
]
SHAPES = [(), (0,), (5,), (3, 4), (2, 0, 3), (3, 1, 2, 2)]


def random(dtype, shape):
    array = np.zeros(shape, dtype)
    if array.dtype.names:
        for name in array.dtype.names:
            array[name] = random(array[name].dtype, array[name].shape)
    elif array.dtype.kind in "US":
        words = ["", "a", "b c"] + (["é数", "🙂"] if array.dtype.kind == "U" else [])
        array[...] = RNG.choice(words, shape)
    elif array.dtype.kind == "b":
        array[...] = RNG.random(shape) < 0.5
    elif array.dtype.name == "float16":
        array[...] = RNG.standard_normal(shape) * 100
    else:
        array = np.frombuffer(RNG.bytes(array.nbytes), array.dtype).reshape(shape).copy()
    return array


def every_array():
    simple = [order + code for code in [*NUMBERS, *TIMES, "U3", "S3"] for order in "<>"]
    found = {}
    for number, dtype in enumerate([*simple, "V5", *RECORDS]):
        for shape in SHAPES if number % 8 == 1 or number >= len(simple) else [(3, 4)]:
            array = random(dtype, shape)
            found[f"{number} {shape} C"] = array
            found[f"{number} {shape} F"] = array.copy("F")
    found["axes swapped"] = random("<i2", (2, 3, 4)).transpose(1, 0, 2)
    found["long"] = random("<f8", (3000, 3))
    found["long F"] = random(">i4", (3000, 5)).copy("F")
    return found


def objects(items, shape=-1):
    array = np.empty(len(items), object)
    for position, item in enumerate(items):
        array[position] = item
    return array.reshape(shape)


def python_values():
    """Each value beside what it reads as, by path."""
    points, shared = np.arange(15, dtype="f4").reshape(5, 3), [1, 2]
    rows = ragged([0, 2, 2, 5], dense(points))
    people = [{"id": 1, "tags": ["a"]}, {"id": 2, "tags": ["b", "c"]}]
    tags = ragged([0, 1, 3], dense(["a", "b", "c"]))
    return {
        "scalars": (
            {"t": True, "i": -(2**40), "f": 0.1, "inf": -np.inf, "s": "é\\u\n🙂", "c": 1 + 2j},
            None,
        ),
        "integers": ([0, 255, 256, 65536, -1, 2**31, -(2**31) - 1, 2**63 - 1, -(2**63)], None),
        "uint64": (2**64 - 1, None),
        "big": (2**64, dense(str(2**64))),
        "very big": (-(7**300), dense(str(-(7**300)))),
        "mixed numbers": ([1, 2.5, np.float64(3)], None),
        "numpy scalars": ({code: random(code, ())[()] for code in [*NUMBERS, "M8[s]"]}, None),
        "list of float32": ([np.float32(0.1), np.float32(2)], None),
        "list of str_": ([np.str_("é"), "b"], None),
        "empty": ([], None),
        "tuple": ((1.5, 2.0), None),
        "matrix": ([(1, 2), (3, 4)], None),
        "set": ({3}, dense([3])),
        "frozenset": (frozenset("a"), dense(["a"])),
        "deque": (collections.deque([4, 5]), None),
        "bytes": ("é".encode(), dense("é")),
        "bytearray": (bytearray(b"ab"), dense("ab")),
        "binary": ([b"\xff\0", b""], binary([2], [b"\xff\0", b""])),
        "long binary": (b"\xfe" * 40000, binary([], [b"\xfe" * 40000])),
        "missing": ([1, None], masked([1, 0], [1, 0])),
        "missing text": (objects([None, "a"]), masked(["", "a"], [0, 1])),
        "text grid": (objects(["a", "b", "c", "d"], (2, 2)).T, dense([["a", "c"], ["b", "d"]])),
        "ragged lists": ([[1], [], [2, 3]], ragged([0, 1, 1, 3], dense([1, 2, 3]))),
        "ragged arrays": ([points[:2], np.array([]), points[2:]], rows),
        "ragged objects": (objects([points[:2], points[:0], points[2:]]), rows),
        "equal arrays": ([points, points + 1], None),
        "records": (people, record([2], {"id": dense([1, 2]), "tags": tags})),
        "object field": (
            np.array([(1, "a")], [("n", "i8"), ("s", "O")]),
            record([1], {"n": dense([1]), "s": dense(["a"])}),
        ),
        "shared": ({"a": shared, "b": shared, "c": [shared, shared], "p": points}, None),
        "ordered": (collections.OrderedDict(z=1, a=2), None),
        "default": (collections.defaultdict(list, a=[1]), None),
        "counter": (collections.Counter("aab"), None),
        "unlike": ([1, "a", points], {"0": 1, "1": "a", "2": points}),
        "parts": ((points, points[:2]), {"0": points, "1": points[:2]}),
        "keys": ({7: 1, b"k": 2, (1, 2): 3, None: 4}, {"7": 1, "k": 2, "(1, 2)": 3, "None": 4}),
    }


def expectations(cases):
    for name, (value, reading) in cases.items():
        if isinstance(reading, dict) and ("shape" in reading or "pointers" in reading):
            yield (name,), reading
        else:
            yield from arrays(value if reading is None else reading, (name,))


def main():
    os.chdir(sys.argv[1])
    stored, cases = every_array(), python_values()
    values = {name: value for name, (value, _) in cases.items()}
    expected = {}

    for version in (1, 2, 3):
        members = {**stored, "汉": random([("汉", "i2")], 2)} if version == 3 else stored
        with zipfile.ZipFile(f"version{version}.npz", "w") as archive:
            for name, array in members.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.lib.format.write_array(member, array, (version, 0))
        expected[f"version{version}.npz"] = arrays(members)
    np.savez_compressed("deflated.npz", **stored, **{"km/h": [1.5], "inner": values})
    inner = [(("inner", *path), reading) for path, reading in expectations(cases)]
    expected["deflated.npz"] = arrays({**stored, "km/h": [1.5]}) + inner

    for protocol in range(6):
        name = f"protocol{protocol}.pkl"
        with open(name, "wb") as file:
            pickle.dump({**stored, **values}, file, protocol)
        expected[name] = [*arrays(stored), *expectations(cases)]
    np.save("dict.npy", values)
    with gzip.open("values.pkl.gz", "wb") as file:
        pickle.dump(values, file)
    expected["dict.npy"] = expected["values.pkl.gz"] = list(expectations(cases))
    with gzip.open("array.npy.gz", "wb") as file:
        np.save(file, stored["long F"])
    expected["array.npy.gz"] = arrays(stored["long F"])
    with open("several.pkl", "wb") as file:
        pickle.dump({"a": 1}, file)
        pickle.dump(["b"], file)
    expected["several.pkl"] = arrays({"0": {"a": 1}, "1": ["b"]})

    tensors = {f"{code}/{shape}": random(code, shape) for code in NUMBERS[:-1] for shape in SHAPES}
    save_file(tensors, "all.safetensors", {"é": "note"})
    expected["all.safetensors"] = arrays(tensors)
    json.dump(expected, sys.stdout)


main()
