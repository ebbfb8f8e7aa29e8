"""NumPy values as the JSON that `comparable` in plain.mjs makes of deckle's."""

import math

import numpy as np


def plain(value):
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.names and value.ndim == 0:
            return {name: plain(value[name]) for name in value.dtype.names}
        if value.dtype.kind in "Mm":
            return plain(value.astype("int64"))
        if value.dtype.kind in "OV" and value.ndim > 0:
            return [plain(row) for row in value]
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, str):
        return plain(value.encode("utf-8", "surrogateescape"))
    if isinstance(value, complex):
        return [plain(value.real), plain(value.imag)]
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, int) and abs(value) >= 2**53:
        return str(value)
    return value
