"""What deckle should read from NumPy's values, in the form that describe.mjs gives."""

import numpy as np


def dense(array):
    array = np.asarray(array)
    shape = list(array.shape)
    if array.dtype.names is not None:
        return record(shape, {name: dense(array[name]) for name in array.dtype.names})
    if array.dtype.kind in "US":
        return {"dtype": "str", "shape": shape, "data": array.astype(str).ravel().tolist()}
    if array.dtype.kind == "V":
        return binary(shape, [item.tobytes() for item in array.ravel()])
    # JavaScript gets 16-bit floats as 32-bit ones.
    stored = "<f4" if array.dtype.name == "float16" else array.dtype.newbyteorder("<")
    return {"dtype": array.dtype.name, "shape": shape, "data": array.astype(stored).tobytes().hex()}


def binary(shape, strings):
    return {"dtype": "bytes", "shape": shape, "data": [string.hex() for string in strings]}


def masked(array, valid):
    return {**dense(array), "valid": valid}


def ragged(pointers, items):
    return {"pointers": pointers, "values": items}


def record(shape, fields):
    return {"shape": shape, "fields": fields}


def arrays(value, path=()):
    """The path and description of every array in nested dictionaries."""
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 0:
        value = value.item()
    if not isinstance(value, dict):
        return [(path, dense(value))]
    return [found for name, child in value.items() for found in arrays(child, (*path, name))]
