"""Files and folders on the kernel's disk."""

import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path

# As in limits.rs. A listing stops here, rather than run on for the viewer to refuse it.
MOST_FILES = 2_000_000


def _version(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ino


class DiskFile:
    """A file as it was when it was given. No descriptor is held between reads."""

    def __init__(self, path: str) -> None:
        status = os.stat(path)
        # Opening a pipe would wait for a writer.
        if not stat.S_ISREG(status.st_mode):
            message = "A pipe or a device cannot be read by range. Save it as a file first"
            raise OSError(errno.ESPIPE, message, path)
        if not os.access(path, os.R_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        self.size = status.st_size
        self._path = path
        self._version = _version(status)

    def read(self, start: int, stop: int) -> bytes:
        self.verify()
        with open(self._path, "rb") as file:
            file.seek(start)
            data = file.read(stop - start)
        self.verify()
        return data

    def verify(self) -> None:
        """Raises if the file is no longer the one that was given."""
        try:
            if _version(os.stat(self._path)) == self._version:
                return
        except FileNotFoundError:
            pass
        raise OSError(f"{self._path!r} has changed or gone since view() was called. Call it again.")


class UnreadableFile:
    """A folder's member that fails by name if it is needed, and otherwise does no harm."""

    # An empty file would never be read.
    size = 1

    def __init__(self, error: OSError) -> None:
        self._error = error

    def read(self, start: int, stop: int) -> bytes:
        raise self._error


def walk(
    folder: str, prefix: str = "", around: tuple[str, ...] = ()
) -> Iterator[tuple[str, DiskFile | UnreadableFile]]:
    """Each file below a folder, by its path within it. Hidden folders are left out.

    Symbolic links are followed, since the Hub's cache consists of them, but not in a circle.
    """
    real = os.path.realpath(folder)
    if real in around:
        return
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        try:
            if not os.path.isdir(path):
                yield prefix + name, DiskFile(path)
            elif not name.startswith("."):
                yield from walk(path, f"{prefix}{name}/", (*around, real))
        except OSError as error:
            yield prefix + name, UnreadableFile(error)


def absolute(path: str | os.PathLike[str]) -> str:
    """A path that still holds after the notebook changes its directory."""
    if not os.fspath(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return str(Path(os.path.expanduser(path)).absolute())
