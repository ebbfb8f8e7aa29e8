"""What `view` was given, as numbered files. The browser can ask for nothing else."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _memory
from ._files import MOST_FILES, DiskFile, absolute, walk
from ._memory import ArrowStream

FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = (
    FilePath
    | Iterable[FilePath]
    | bytes
    | bytearray
    | memoryview
    | NDArray[Any]
    | Mapping[str, Any]
    | ArrowStream
)

LONGEST_READ = 4 * 2**20


class File(Protocol):
    size: int

    def read(self, start: int, stop: int) -> bytes: ...


@dataclass
class Given:
    kind: Literal["file", "list", "folder", "url"]
    name: str
    files: list[tuple[str, File]]
    _read_from_disk: set[DiskFile] = field(default_factory=set)

    def describe(self) -> dict[str, Any]:
        files = [[_printable(name), file.size] for name, file in self.files]
        name = _printable(self.name)
        return {"kind": self.kind, "name": name, "files": files, "longestRead": LONGEST_READ}

    def read(self, number: object, start: object, stop: object) -> bytes:
        if type(number) is not int or not 0 <= number < len(self.files):
            raise ValueError(f"There is no file number {number!r}.")
        _, file = self.files[number]
        if type(start) is not int or type(stop) is not int or not 0 <= start <= stop <= file.size:
            raise ValueError(f"{start!r} to {stop!r} is not a range of {file.size} bytes.")
        if stop - start > LONGEST_READ:
            raise ValueError(f"One read gives at most {LONGEST_READ} bytes.")
        if isinstance(file, DiskFile):
            self._read_from_disk.add(file)
        return file.read(start, stop)

    def verify(self) -> None:
        """Raises if a file that the viewer has read from has changed."""
        for file in list(self._read_from_disk):
            file.verify()


def _printable(name: str) -> str:
    """A name on disk need not be UTF-8, but a message must."""
    return os.fsencode(name).decode(errors="backslashreplace")


def to_given(data: Data) -> Given:
    if isinstance(data, str) and re.match(r"(https?|hf)://", data):
        return Given("url", data, [])
    if isinstance(data, str | os.PathLike):
        return _file_or_folder(absolute(data))
    if isinstance(data, bytes | bytearray | memoryview):
        return _lone("data", _memory.from_bytes(data))
    if isinstance(data, np.ndarray):
        if _memory.has_npy(data):
            return _lone("array.npy", _memory.as_npy(data))
        return _lone("array.pkl", _memory.as_pickle(data))
    if isinstance(data, Mapping):
        return _lone("arrays.pkl", _memory.as_pickle(data))
    if isinstance(data, ArrowStream):
        return _lone("frame.arrow", _memory.as_arrow(data))
    if isinstance(data, Iterable):
        return _list([absolute(_as_path(member, data)) for member in data])
    raise _refusal(type(data).__name__)


def _as_path(member: object, within: object) -> FilePath:
    if isinstance(member, str | os.PathLike):
        return member
    raise _refusal(f"{type(within).__name__} of {type(member).__name__}")


def _refusal(what: str) -> TypeError:
    return TypeError(
        "view() takes a path, a list of paths, a URL, bytes, a NumPy array, a dict of arrays "
        f"or a frame that has __arrow_c_stream__, not {what}."
    )


def _lone(name: str, file: File) -> Given:
    return Given("file", name, [(name, file)])


def _file_or_folder(path: str) -> Given:
    name = os.path.basename(os.path.normpath(path)) or "data"
    if not os.path.isdir(path):
        return _lone(name, DiskFile(path))
    files: list[tuple[str, File]] = list(islice(walk(path), MOST_FILES + 1))
    if not files:
        raise ValueError(f"The folder {path!r} has no files.")
    if len(files) > MOST_FILES:
        raise ValueError(f"{path!r} has more than the limit of {MOST_FILES} files. View a part.")
    return Given("folder", name, files)


def _list(paths: list[str]) -> Given:
    if not paths:
        raise ValueError("The list of files to view is empty.")
    for path in filter(os.path.isdir, paths):
        raise IsADirectoryError(f"{path!r} is a folder. View it alone, or list its files.")
    name = f"{len(paths)} files" if len(paths) > 1 else os.path.basename(paths[0])
    return Given("list", name, [(path.replace(os.sep, "/"), DiskFile(path)) for path in paths])
