"""Runs snippets, and prints for each how its `subset` differs from the table's rows, or null.

Takes a JSON file of cases. Each has a `code`, its `folder`, the `types` of the columns and `rows`.
A type such as "computed float64" may differ by rounding.
"""

import datetime
import decimal
import json
import math
import os
import sys
import traceback
import warnings
from types import ModuleType

import numpy as np


def stand_in_for_pina(torch):
    module = ModuleType("pina.label_tensor")
    module.LabelTensor = type("LabelTensor", (torch.Tensor,), {})
    sys.modules.update({"pina": ModuleType("pina"), module.__name__: module})


def is_a(value, *names):
    return any(kind.__name__ in names for kind in type(value).__mro__)


def cells_of_anndata(cells, name):
    holder, _, key = name.partition("/")
    if name in ("X", "raw/X"):
        return (cells if name == "X" else cells.raw).X
    if holder == "obs" and key in ("_index", "index", cells.obs.index.name):
        return cells.obs_names
    values = getattr(cells, holder)[key] if key else cells.obs[name]
    if is_a(values, "DataFrame"):
        return values.reset_index(names=values.index.name or "_index").to_dict("records")
    return values


def columns_of(subset, names):
    """Whatever kind of object a snippet gives, as a dictionary of columns."""
    if is_a(subset, "AnnData"):
        return {name: cells_of_anndata(subset, name) for name in names}
    if is_a(subset, "Table"):
        return subset.to_pydict()
    if isinstance(subset, list):
        assert all(set(record) <= set(names) for record in subset), "a record has other keys"
        return {name: [record.get(name) for record in subset] for name in names}
    return dict(subset.items()) if is_a(subset, "dict", "DataFrame") else {names[0]: subset}


def unwrapped(value):
    """One level of any container as Python's own, and None for each way to be missing."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if is_a(value, "Tensor"):
        return (value.double() if value.is_floating_point() else value).tolist()
    if is_a(value, "NAType", "NaTType", "MaskedConstant"):
        return None
    if isinstance(value, np.datetime64 | np.timedelta64):
        return None if np.isnat(value) else value
    if getattr(getattr(value, "dtype", None), "names", None) and value.ndim == 0:
        return {name: value[name] for name in value.dtype.names}
    if isinstance(value, np.generic) or getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, float) and math.isnan(value):
        return None
    return list(value) if is_a(value, "ndarray", "Series", "Index", "tuple", "deque") else value


def count_of(time, dtype):
    """A time or a duration in the unit of its dtype."""
    if isinstance(time, datetime.time):
        time = datetime.datetime.combine(datetime.date.min, time) - datetime.datetime.min
    if hasattr(time, "to_numpy"):
        time = time.to_numpy()
    elif getattr(time, "tzinfo", None):
        time = time.astimezone(datetime.UTC).replace(tzinfo=None)
    assert not isinstance(time, str), "the time is text"
    return int(np.array(time, dtype).astype("int64"))


def is_same(shown, value, dtype):
    if "time" in dtype:
        return count_of(value, dtype) == int(shown)
    if isinstance(value, bytes):
        value = value.decode("utf-8", "replace")
    if dtype in ("str", "bytes"):
        if isinstance(value, str):
            return value.encode("utf-8", "surrogateescape").decode("utf-8", "replace") == shown
        # Decimals, and JSON values of several types in one column, are shown as text.
        exact = decimal.Decimal if isinstance(value, decimal.Decimal) else json.loads
        return exact(shown) == value
    if isinstance(value, str):
        return False
    if dtype.startswith("computed"):
        tolerance = 1e-6 if dtype.endswith("32") else 1e-12
        return math.isclose(float(value), float(shown), rel_tol=tolerance, abs_tol=tolerance)
    return float(value) == float(shown) if "float" in dtype else value == int(shown)


def compare(shown, value, form, place):
    value = unwrapped(value)
    if isinstance(value, complex):
        value, form = [value.real, value.imag], "float64"
    if isinstance(shown, list):
        value = [None] * len(shown) if value is None and isinstance(form, str) else value
        assert isinstance(value, list) and len(value) == len(shown), f"{place}: {value!r}, {shown}"
        inner = form[0] if isinstance(form, list) else form
        for k, pair in enumerate(zip(shown, value, strict=True)):
            compare(*pair, inner, f"{place}[{k}]")
    elif isinstance(shown, dict):
        value = dict(zip(shown, value, strict=True)) if isinstance(value, list) else value
        assert isinstance(value, dict) and set(value) <= set(shown), f"{place}: {value!r}, {shown}"
        for name, item in shown.items():
            compare(item, value.get(name), form[name], f"{place}.{name}")
    elif shown is None or value is None:
        assert shown is value, f"{place}: {value!r} is not {shown!r}"
    else:
        assert is_same(shown, value, form), f"{place}: {value!r} is not {shown!r}"


def fault_of(case):
    try:
        os.chdir(case["folder"])
        scope = {}
        exec(case["code"], scope)
        columns = columns_of(scope["subset"], list(case["types"]))
        assert set(columns) == set(case["types"]), f"the columns are {list(columns)}"
        for name, form in case["types"].items():
            compare([row[name] for row in case["rows"]], columns[name], [form], name)
    except Exception:
        return traceback.format_exc(limit=-2)[-900:]
    return None


warnings.simplefilter("ignore")
with open(sys.argv[1]) as file:
    cases = json.load(file)
if any("import torch" in case["code"] for case in cases):
    stand_in_for_pina(__import__("torch"))
print(json.dumps([fault_of(case) for case in cases]))
