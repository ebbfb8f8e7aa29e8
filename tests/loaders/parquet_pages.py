"""Writes a long table with pyarrow, and examines the pages and statistics of its export."""

import io
import json
import struct
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

ROWS = 130_000
rng = np.random.default_rng(7)


def gaps(count=ROWS):
    return rng.random(count) < 0.1


def holed(values, kind=None):
    return pa.array(values, kind, mask=gaps(len(values)))


def rising(low, high, dtype):
    """Sorted, so that row groups differ in their bounds."""
    return np.sort(rng.integers(low, high, ROWS, dtype=dtype))


def lists(items_of, longest):
    missing = gaps()
    offsets = np.append(0, np.cumsum(rng.integers(0, longest + 1, ROWS) * ~missing))
    items = items_of(offsets[-1])
    return pa.ListArray.from_arrays(offsets.astype("i4"), items, mask=pa.array(missing))


def words(count):
    return holed([f"word {number:032}" for number in rng.integers(0, 10**9, count)])


def records(count):
    fields = [holed(rng.integers(-9, 9, count)), holed(rng.random(count) < 0.5)]
    return pa.StructArray.from_arrays(fields, ["a", "b"], mask=pa.array(gaps(count)))


def write(path):
    numbers = rising(-(10**6), 10**6, "i8")
    with_nan = np.ones(ROWS)
    with_nan[::1000] = np.nan
    names = [f"{number:0300}" for number in rng.permutation(4000)]
    pairs = [[(f"k{key}", key or None) for key in range(row % 3)] for row in range(ROWS)]
    columns = {
        name: holed(rising(np.iinfo(name).min, np.iinfo(name).max, name))
        for name in ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
    } | {
        "float16": holed((numbers / 1000).astype("f2")),
        "float32": holed(numbers.astype("f4")),
        "float64": holed(numbers / 7),
        "zeros": pa.array(rng.choice([0.0, -0.0], ROWS)),
        "nan": pa.array(with_nan),
        "flag": holed(numbers > 900_000),
        "decimal": holed([Decimal(int(n) * 10**12) / 100 for n in numbers], pa.decimal128(25, 2)),
        "date": holed(rising(-9000, 9000, "i4"), pa.date32()),
        "time": holed(numbers, pa.timestamp("us")),
        "text": holed([f"{row:07}{'é€😀' * (row % 24)}" for row in range(ROWS)]),
        "view": holed(["ÿa"[n % 2] * (n % 40) for n in numbers]).cast(pa.string_view()),
        "binary": holed([bytes([n % 255]) + b"\xff" * 70 for n in numbers], pa.large_binary()),
        "saturated": pa.array([b"\xff" * 70] * ROWS),
        "fixed": holed([bytes([n % 256, 1, 2]) for n in numbers], pa.binary(3)),
        "late": pa.array(numbers, mask=np.arange(ROWS) < 45_000),
        "nothing": pa.nulls(ROWS),
        "level": pa.DictionaryArray.from_arrays(holed(rising(0, 3900, "i4")), names, ordered=True),
        "words": lists(words, 4),
        "records": lists(records, 3),
        "nested": lists(lambda n: holed([[None, 1, 2][: k % 4] for k in range(n)]), 2),
        "map": holed(pairs, pa.map_(pa.string(), pa.int64())),
    }
    pq.write_table(pa.table(columns), path)


def varint(stream):
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else byte - 0x80 + (varint(stream) << 7)


def thrift(stream, kind=12):
    """A struct as a dict by field id. pyarrow does not show pages and their indexes."""
    if kind in (1, 2, 3):
        return stream.read(1)[0] == 1
    if kind in (4, 5, 6):
        number = varint(stream)
        return number >> 1 ^ -(number & 1)
    if kind == 8:
        return stream.read(varint(stream))
    if kind == 9:
        count, kind = divmod(stream.read(1)[0], 16)
        return [thrift(stream, kind) for _ in range(varint(stream) if count == 15 else count)]
    fields, field = {}, 0
    while tag := stream.read(1)[0]:
        field, kind = field + (tag >> 4), tag & 15
        fields[field] = kind == 1 if kind in (1, 2) else thrift(stream, kind)
    return fields


def leaves(array):
    """The values of each leaf, with a null for each empty list, as Parquet counts them."""
    if pa.types.is_map(array.type):
        entry = pa.struct([array.type.key_field, array.type.item_field])
        array = array.cast(pa.list_(entry))
    if pa.types.is_struct(array.type):
        return [leaf for field in array.flatten() for leaf in leaves(field)]
    if pa.types.is_list(array.type):
        empty = len(array) - np.count_nonzero(array.value_lengths().fill_null(0))
        inner = leaves(array.flatten())
        return [pa.concat_arrays([leaf, pa.nulls(empty, leaf.type)]) for leaf in inner]
    if pa.types.is_dictionary(array.type) or pa.types.is_string_view(array.type):
        return [array.cast(pa.string())]
    return [array]


def extremes(values):
    """The least and greatest value, and how a bound's bytes read as such a value."""
    kind = values.type
    if pa.types.is_decimal(kind):
        return pc.min_max(values), lambda raw: Decimal(int.from_bytes(raw, signed=True)) / 100
    if pa.types.is_floating(kind):
        code = {16: "<e", 32: "<f", 64: "<d"}[kind.bit_width]
        return pc.min_max(values.cast("f8")), lambda raw: struct.unpack(code, raw)[0]
    if pa.types.is_temporal(kind):
        values = values.cast(f"int{kind.bit_width}")
    if pa.types.is_primitive(kind):
        signed = not pa.types.is_unsigned_integer(kind)
        return pc.min_max(values), lambda raw: int.from_bytes(raw, "little", signed=signed)
    return pc.min_max(values), bytes.decode if pa.types.is_string(kind) else bytes


def is_true(values, nulls, lower, upper):
    if nulls != values.null_count:
        return False
    if lower is None or nulls == len(values):
        return True
    found, read = extremes(values)
    least, greatest = found["min"].as_py(), found["max"].as_py()

    def is_whole(value):
        value = value.encode() if isinstance(value, str) else value
        return not isinstance(value, bytes) or len(value) <= 64

    return (
        max(len(lower), len(upper)) <= 65
        and (read(lower) == least if is_whole(least) else least.startswith(read(lower)))
        and (read(upper) == greatest if is_whole(greatest) else read(upper) > greatest)
    )


def examine_chunk(struct_at, chunk, column, leaf, found):
    name = b".".join(chunk[3][3]).decode()
    statistics, locations = chunk[3][12], struct_at(chunk[4])[1]
    verdicts = [is_true(leaves(column)[leaf], *map(statistics.get, (3, 6, 5)))]
    found["bounded" if 5 in statistics else "boundless"].add(name)
    index = struct_at(chunk[6]) if 6 in chunk else None
    ends = [location[3] for location in locations[1:]] + [len(column)]
    encodings = set()
    for page, (location, end) in enumerate(zip(locations, ends, strict=True)):
        header = struct_at(location[1])
        values = leaves(column[location[3] : end])[leaf]
        verdicts.append(header[5][1] == len(values))
        if index:
            verdicts.append(index[1][page] == (values.null_count == len(values)))
            verdicts.append(is_true(values, index[5][page], index[2][page], index[3][page]))
        encodings.add(header[5][2])
        found["pageRows"].add(end - location[3])
        found["pageBytes"].add(header[2])
    found["pages"].add(len(locations))
    if len(encodings) > 1:
        found["overflowed"].add(name)
    if not all(verdicts):
        found["untrue"].add(name)


def examine_pages(path, table):
    content = Path(path).read_bytes()
    stream = io.BytesIO(content)

    def struct_at(offset):
        stream.seek(offset)
        return thrift(stream)

    groups = struct_at(len(content) - 8 - int.from_bytes(content[-8:-4], "little"))[4]
    keys = ["bounded", "boundless", "pageRows", "pageBytes", "pages", "overflowed", "untrue"]
    found, start = {key: set() for key in keys}, 0
    for group in groups:
        chunks = iter(group[1])
        for column in table.slice(start, group[3]).columns:
            column = column.combine_chunks()
            for leaf in range(len(leaves(column[:0]))):
                examine_chunk(struct_at, next(chunks), column, leaf, found)
        start += group[3]
    return {
        "groups": len(groups),
        "mostPages": max(found["pages"]),
        "mostPageRows": max(found["pageRows"]),
        "mostPageBytes": max(found["pageBytes"]),
        "overflowed": sorted(found["overflowed"]),
        "untrue": sorted(found["untrue"]),
        "unbounded": sorted(found["boundless"] - found["bounded"]),
    }


def examine_filters(path, table):
    misfiltered, pruned = set(), set()
    for name, kind in zip(table.column_names, table.schema.types, strict=True):
        if pa.types.is_nested(kind) or name in ("float16", "view", "nothing", "level"):
            continue
        dataset = ds.dataset(path, pa.schema({name: kind}))
        (fragment,) = dataset.get_fragments()
        field, present = pc.field(name), table[name].drop_null()
        conditions = [field.is_null()]
        for value in (present[1], present[len(present) // 2], present[-1]):
            conditions += [field == value, field != value, field < value, field >= value]
        for condition in conditions:
            expected = table.select([name]).filter(condition).num_rows
            if dataset.to_table([name], condition).num_rows != expected:
                misfiltered.add(str(condition))
            if 0 < fragment.subset(condition).num_row_groups < fragment.num_row_groups:
                pruned.add(name)
    return {"misfiltered": sorted(misfiltered), "pruned": sorted(pruned)}


def is_same(ours, theirs):
    if ours.type == theirs.type == pa.float64():
        return ours.to_numpy().tobytes() == theirs.to_numpy().tobytes()
    return ours.combine_chunks().equals(theirs.combine_chunks())


def check(source, export):
    table, exported = pq.read_table(source), pq.read_table(export)
    changed = [name for name in table.column_names if not is_same(exported[name], table[name])]
    found = {"changed": changed} | examine_pages(export, table) | examine_filters(export, table)
    print(json.dumps(found))


{"write": write, "check": check}[sys.argv[1]](*sys.argv[2:])
