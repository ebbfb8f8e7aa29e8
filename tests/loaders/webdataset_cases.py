"""webdataset_cases.py write FOLDER: seeded tars. read TAR...: their samples, as JSON."""

import io
import json
import sys
import tarfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import webdataset

rng = np.random.default_rng(14)


def sample(number):
    made = {
        "__key__": f"part.a/{'long-é' * 20 if number == 3 else 's'}{number}",
        "cls": int(rng.integers(-2, 9)),
        "caption.txt": "" if number == 2 else f"né {number}\n",
        "json": {"id": number, "tags": ["a"] * (number % 3)},
        "npy": rng.integers(0, 99, (2, 3)).astype("float32"),
        "bin": rng.bytes(int(rng.integers(0, 1500))),
    }
    if number % 4 == 1:
        del made[["cls", "json", "npy", "caption.txt", "bin"][number // 4 % 5]]
    return made


def write_samples(path, samples, **options):
    with webdataset.TarWriter(str(path), **options) as writer:
        for one in samples:
            writer.write(one)


def write_tar(path, members, mode="w", kind=tarfile.PAX_FORMAT):
    """A member is bytes, or the type and the target of a link."""
    with tarfile.open(path, mode, format=kind) as archive:
        for name, content in members:
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
            else:
                info.type, info.linkname = content
                archive.addfile(info)


def parquet(numbers):
    out = io.BytesIO()
    pq.write_table(pa.table({"n": numbers}), out)
    return out.getvalue()


def write(folder):
    samples = [sample(number) for number in range(24)]
    write_samples(folder / "plain.tar", samples, format="PAX_FORMAT")
    write_samples(folder / "gnu.tar.gz", samples, format="GNU_FORMAT")
    (folder / "shards").mkdir()
    for name, rows in {
        "train-0": samples[:9],
        "train-1": samples[9:20],
        "test-0": samples[20:],
    }.items():
        write_samples(folder / "shards" / f"{name}.tar", rows, format="PAX_FORMAT")
    (folder / "spelled").mkdir()
    for number, document in enumerate([b'{ "a" : 1.50 }\n', b'{"b":  "\\u00e9"}']):
        members = [
            (f"./{key}.{suffix}", content)
            for key in "aba"
            for suffix, content in [("JSON", document), ("cls", b" 07\n")]
        ]
        write_tar(folder / "spelled" / f"{number}.tar", members)
    odd = [
        {"__key__": "a", "id": b"x7", "json": b"{", "txt": b"\xff", "npy": np.zeros(2)},
        {"__key__": "b", "id": b"7", "json": b"1", "txt": b"b", "npy": np.zeros(3)},
    ]
    write_samples(folder / "odd.tar", odd)
    write_tar(folder / "twice.tar", [(name, b"1") for name in ("a.cls", "a.txt", "a.CLS")])
    many = ({"__key__": str(n), "cls": n, "bin": rng.bytes(3000)} for n in range(2000))
    write_samples(folder / "many.tar", many)

    deep = "./" + "folder/" * 18
    for name, kind in {
        "ustar": tarfile.USTAR_FORMAT,
        "gnu": tarfile.GNU_FORMAT,
        "pax": tarfile.PAX_FORMAT,
    }.items():
        members = [(f"{deep}part-{n}.parquet", parquet([n])) for n in (10, 2)]
        members += [(f"{deep}part-{n}.json", b"{}") for n in (10, 2)]
        write_tar(folder / f"folder-{name}.tar", sorted(members), kind=kind)
    links = [
        ("d/1.csv", b"n\n0\n"),
        ("d/1.csv", b"n\n1\n"),
        ("d/2.csv", (tarfile.LNKTYPE, "d/1.csv")),
        ("d/3.csv", (tarfile.SYMTYPE, "../.blobs/x")),
        (".blobs/x", b"n\n3\n"),
    ]
    write_tar(folder / "links.tgz", links, "w:gz")
    (folder / "outside.csv").write_text("n\n9\n")
    for name, target in {
        "up": "../../outside.csv",
        "absolute": str(folder / "outside.csv"),
        "loop": "4.csv",
    }.items():
        write_tar(folder / f"link-{name}.tar", [*links, ("d/4.csv", (tarfile.SYMTYPE, target))])
    write_tar(folder / "lone.tar", [("data.parquet", parquet([5]))])


def read(path):
    """Each sample twice: decoded, and as the digits of its files' bytes."""

    def plain(value):
        if isinstance(value, bytes):
            return list(value)
        return value.tolist() if isinstance(value, np.ndarray) else value

    def own(one, change):
        kept = {name: value for name, value in one.items() if not name.startswith("__")}
        return {"__key__": one["__key__"]} | {name: change(value) for name, value in kept.items()}

    def samples():
        return webdataset.WebDataset([path], shardshuffle=False, empty_check=False)

    return {
        "decoded": [own(one, plain) for one in samples().decode()],
        "raw": [own(one, bytes.hex) for one in samples()],
    }


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    json.dump([read(path) for path in sys.argv[2:]], sys.stdout)
