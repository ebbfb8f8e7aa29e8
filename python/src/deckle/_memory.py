"""Values in the kernel's memory, each as a file that refers to that memory and does not copy it."""

import pickle
import struct
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray


@runtime_checkable
class ArrowStream(Protocol):
    """A frame of pandas, Polars, pyarrow or any other library that speaks Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class MemoryFile:
    """A file that keeps the buffers written to it, end to end."""

    closed = False

    def __init__(self) -> None:
        self.size = 0
        self._starts: list[int] = []
        self._pieces: list[NDArray[Any]] = []

    def write(self, data: Any) -> int:
        buffer = data.raw() if isinstance(data, pickle.PickleBuffer) else data
        piece = np.frombuffer(buffer, np.uint8)
        self.append(piece)
        return piece.nbytes

    def append(self, array: NDArray[Any]) -> None:
        """Adds an array's elements in C order, whatever its strides."""
        if array.nbytes:
            self._starts.append(self.size)
            self._pieces.append(array.reshape(-1) if array.flags.c_contiguous else array)
            self.size += array.nbytes

    def read(self, start: int, stop: int) -> bytes:
        parts = []
        while start < stop:
            at = bisect_right(self._starts, start) - 1
            piece, base = self._pieces[at], self._starts[at]
            parts.append(_bytes_of(piece, start - base, min(stop - base, piece.nbytes)))
            start = base + piece.nbytes
        return b"".join(parts)


def _bytes_of(array: NDArray[Any], start: int, stop: int) -> bytes:
    first, skipped = divmod(start, array.itemsize)
    end = -(-stop // array.itemsize)
    elements = array[first:end] if array.ndim == 1 else array.flat[first:end]
    return elements.tobytes()[skipped : skipped + stop - start]


def from_bytes(data: bytes | bytearray | memoryview) -> MemoryFile:
    file = MemoryFile()
    file.write(data if memoryview(data).c_contiguous else bytes(data))
    return file


def has_npy(array: NDArray[Any]) -> bool:
    """Whether the array's values are all in its own bytes."""
    return not (array.dtype.hasobject or isinstance(array, np.ma.MaskedArray))


def as_npy(array: NDArray[Any]) -> MemoryFile:
    # NumPy has no public writer of version 3 headers, which allow any name for a field.
    descr = np.lib.format.dtype_to_descr(array.dtype)
    header = f"{ {'descr': descr, 'fortran_order': False, 'shape': array.shape} }\n".encode()
    file = from_bytes(np.lib.format.magic(3, 0) + struct.pack("<I", len(header)) + header)
    file.append(np.asarray(array))
    return file


def as_pickle(value: NDArray[Any] | Mapping[str, Any]) -> MemoryFile:
    """Protocol 5 hands over an array's own memory, where an npz would read it all for a CRC."""
    file = MemoryFile()
    pickle.dump(_plain(value), file, protocol=5)
    return file


def _plain(value: Any) -> Any:
    """Plain arrays, since a `memmap` or a tensor would be pickled by copying."""
    if isinstance(value, Mapping):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, np.ma.MaskedArray) or not hasattr(value, "__array__"):
        return value
    array = np.asarray(value)
    return array.astype(object) if array.dtype.kind == "T" else array


def as_arrow(frame: ArrowStream) -> MemoryFile:
    import pyarrow as pa

    if hasattr(frame, "columns") or hasattr(frame, "schema"):
        table = pa.table(frame)
    else:
        # A series is a stream too, of values that need not be records.
        values = pa.chunked_array(frame)
        is_records = pa.types.is_struct(values.type)
        table = pa.Table.from_struct_array(values) if is_records else pa.table({"values": values})
    file = MemoryFile()
    options = pa.ipc.IpcWriteOptions(unify_dictionaries=True)
    with pa.ipc.new_file(pa.PythonFile(file, mode="w"), table.schema, options=options) as writer:
        writer.write_table(table)
    return file
