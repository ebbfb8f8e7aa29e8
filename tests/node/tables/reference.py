"""What pandas and pyarrow read from a file, in the form that `plain` in reference.mjs gives."""

import json
import math
import sys
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def countable(kind):
    """The same type with times as their counts, which lose no nanoseconds."""
    if pa.types.is_temporal(kind):
        return pa.int32() if kind.bit_width == 32 else pa.int64()
    if pa.types.is_float16(kind):
        return pa.float32()
    return kind


def plain(value):
    match value:
        case bool() | str() | None:
            return value
        case int():
            return value if abs(value) < 2**53 else f"{value}n"
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case float():
            return value
        case bytes():
            return {"bytes": value.hex()}
        case Decimal():
            return format(value, "f")
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case (key, item) if isinstance(value, tuple):
            return {"key": plain(key), "value": plain(item)}
        case _:
            return [plain(item) for item in value]


def cells(column):
    kind = column.type
    if pa.types.is_decimal(kind) and kind.precision <= (18 if kind.scale == 0 else 15):
        number = int if kind.scale == 0 else float
        return [None if cell is None else plain(number(cell)) for cell in column.to_pylist()]
    return plain((column if countable(kind) == kind else column.cast(countable(kind))).to_pylist())


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path)
    if path.suffix in (".arrow", ".arrows"):
        return (pa.ipc.open_file if path.suffix == ".arrow" else pa.ipc.open_stream)(
            path
        ).read_all()
    if path.suffix in (".csv", ".tsv"):
        separator = "," if path.suffix == ".csv" else "\t"
        exact = {"float_precision": "round_trip", "keep_default_na": False, "na_values": [""]}
        frame = pd.read_csv(path, sep=separator, dtype_backend="pyarrow", **exact)
    else:
        frame = pd.read_json(path, lines=path.suffix == ".jsonl", precise_float=True)
    return pa.Table.from_pandas(frame, preserve_index=False)


def describe(path):
    table = read(path)
    return {
        "types": {field.name: str(field.type) for field in table.schema},
        "columns": {name: cells(table[name]) for name in table.column_names},
    }


if __name__ == "__main__":
    json.dump([describe(Path(name)) for name in sys.argv[1:]], sys.stdout)
