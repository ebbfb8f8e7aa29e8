"""What `torch.save` writes, spelled out so as not to need torch."""

import pickle
import pickletools
import zipfile
from pathlib import Path

from scene import Array

STORAGES = {"float32": "FloatStorage", "int64": "LongStorage"}


def name(module: str, attribute: str) -> bytes:
    return pickle.GLOBAL + f"{module}\n{attribute}\n".encode()


def value(plain: object) -> bytes:
    return pickletools.optimize(pickle.dumps(plain, 2))[2:-1]


def group(*parts: bytes) -> bytes:
    return pickle.MARK + b"".join(parts) + pickle.TUPLE


def dictionary(entries: dict[str, bytes]) -> bytes:
    items = b"".join(value(key) + entry for key, entry in entries.items())
    return pickle.EMPTY_DICT + pickle.MARK + items + pickle.SETITEMS


class Archive:
    """Gathers the storages of the tensors that one pickle names."""

    REBUILD = name("torch._utils", "_rebuild_tensor_v2")

    def __init__(self) -> None:
        self.storages: list[bytes] = []

    def arguments(self, array: Array) -> bytes:
        """What `REBUILD` is called with."""
        array = array.copy("C")
        kind = name("torch", STORAGES[array.dtype.name])
        storage = group(
            value("storage"), kind, *map(value, [str(len(self.storages)), "cpu", array.size])
        )
        self.storages.append(array.tobytes())
        strides = tuple(stride // array.itemsize for stride in array.strides)
        hooks = name("collections", "OrderedDict") + group() + pickle.REDUCE
        return group(
            storage + pickle.BINPERSID, *map(value, [0, array.shape, strides, False]), hooks
        )

    def tensor(self, array: Array) -> bytes:
        return self.REBUILD + self.arguments(array) + pickle.REDUCE

    def save(self, path: Path, root: bytes) -> None:
        members = {
            "data.pkl": pickle.PROTO + b"\x02" + root + pickle.STOP,
            "byteorder": b"little",
            **{f"data/{key}": storage for key, storage in enumerate(self.storages)},
            "version": b"3\n",
        }
        with zipfile.ZipFile(path, "w") as archive:
            for member, content in members.items():
                archive.writestr(zipfile.ZipInfo(f"{path.stem}/{member}"), content)
