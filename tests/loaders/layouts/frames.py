"""Frames and series, as pandas pickles them and as it stores them in both formats of HDFStore."""

import datetime
import decimal
import pickle
import warnings
import zoneinfo

import h5py
import numpy as np
import pandas as pd
from cases import main

warnings.simplefilter("ignore")
rng = np.random.default_rng(6)
ROWS = 8
SELECTIONS = [{"rows": [7, 0, 7, 2]}, {"rows": list(range(ROWS))}, {"rows": []}]
WORDS = ["cook", "Tromsø", np.nan, "", "日本", "cook", "pilot", "clerk"]
TIMES = pd.date_range("2024-03-30", periods=ROWS, freq="12h")


def usual(index=None):
    """What all three ways can store."""
    columns = {
        "age": rng.integers(0, 99, ROWS),
        "height": np.r_[rng.random(ROWS - 1), np.nan],
        "visits": rng.integers(0, 9, ROWS),
        "job": WORDS,
        "level": rng.integers(0, 2, ROWS, "u1"),
        "is_new": rng.random(ROWS) < 0.5,
        "tromsø": WORDS[::-1],
        "seen": TIMES.insert(3, pd.NaT)[:ROWS].as_unit("ms"),
        "local": TIMES.tz_localize("UTC").tz_convert("Europe/Oslo"),
        "wait": pd.to_timedelta(rng.integers(0, 999, ROWS), "s"),
    }
    return pd.DataFrame(columns, index)


def with_categories(frame):
    grades = pd.Categorical([*"bacab", None, *"cc"], [*"cbaz"], ordered=True)
    return frame.assign(grade=grades, ward=pd.Categorical(rng.integers(5, 8, ROWS)))


def extended():
    return with_categories(usual()).assign(
        count=pd.array([1, None, *range(6)], "Int16"),
        share=pd.array([None, *rng.random(7)], "Float32"),
        flag=pd.array([True, None] * 4),
        text=pd.array(WORDS, "string"),
        arrow=pd.array(WORDS, "string[pyarrow]"),
        modern=pd.array(WORDS, pd.StringDtype("pyarrow", np.nan)),
        tokens=[list(range(count)) for count in range(ROWS)],
        tokyo=TIMES.tz_localize(zoneinfo.ZoneInfo("Asia/Tokyo")).as_unit("s"),
        west=TIMES.tz_localize(datetime.timezone(datetime.timedelta(hours=-3.5))),
    )


def cells(values):
    if values.dtype.kind in "Mm":
        return [None if pd.isna(one) else one.asm8.view("i8") for one in values]
    if isinstance(values.dtype, np.dtype) and values.dtype != object:
        return values.tolist()
    return [None if pd.isna(one) is True else one for one in values.tolist()]


def columns_of(data, shows_index):
    frame = data.to_frame(data.name or "values") if data.ndim == 1 else data
    columns, names = {}, frame.index.names
    for at, name in enumerate(names if shows_index else []):
        name = name or ("index" if len(names) == 1 else f"level_{at}")
        columns[name] = cells(frame.index.get_level_values(at))
    for label, values in frame.items():
        columns["/".join(label) if isinstance(label, tuple) else str(label)] = cells(values)
    return columns


def load(path, table):
    return pd.read_pickle(path) if table == "/" else pd.read_hdf(path, table)


def write(folder):
    two_levels = pd.MultiIndex.from_product([["b", "a"], [4, 3, 2, 1]], names=["site", "day"])
    headed = pd.DataFrame(rng.random((ROWS, 4)), pd.Index(list("stuvwxyz"), name="id"))
    headed.columns = pd.MultiIndex.from_product([["in", "out"], ["low", "high"]])
    narrow = ["tromsø", "visits", "local"]
    common = {
        "counted": (usual(), narrow),
        "dated": (usual(TIMES.tz_localize("UTC").rename("when")), narrow),
        "levels": (usual(two_levels), narrow),
        "matrix": (pd.DataFrame(rng.random((ROWS, 3), "f4"), range(10, 90, 10)), ["2", "0"]),
        "headed": (headed, ["out/low"]),
        "series": (pd.Series(rng.random(ROWS), list("stuvwxyz"), name="score"), None),
        "words": (pd.Series(WORDS, two_levels, name="job"), None),
    }
    only = {
        "pickle": {"extended": (extended(), ["arrow", "grade", "tokens"])},
        "fixed": {},
        "table": {"coded": (with_categories(usual()), ["ward", "job"])},
    }
    for way, more in only.items():
        for stem, (data, keep) in (common | more).items():
            name, table = (f"{stem}.pkl", "/") if way == "pickle" else (f"{stem}-{way}.h5", "/df")
            if way == "pickle":
                data.to_pickle(folder / name, protocol=5 if stem == "extended" else 4)
            else:
                queried = {"data_columns": ["age", "job"]} if stem == "coded" else {}
                level = 5 if stem == "dated" else 0
                data.to_hdf(folder / name, key="df", format=way, complevel=level, **queried)
            shows_index = way != "pickle" or stem not in ("counted", "extended")
            yield {
                "name": name,
                "table": table,
                "columns": columns_of(load(folder / name, table), shows_index),
                "selections": SELECTIONS + ([{"rows": [5, 2], "keep": keep}] if keep else []),
            }

    odd = {
        "mixed": [1, "two", 3.5],
        "day": [datetime.date(2024, 2, 29), None, datetime.date(1969, 12, 31)],
        "bin": pd.cut([1, 5, 9], [0, 4.5, 10]),
        "price": [decimal.Decimal(3)] * 3,
        "month": pd.period_range("2024-01", periods=3, freq="M"),
    }
    (folder / "odd.pkl").write_bytes(pickle.dumps({"train": pd.DataFrame(odd)}))
    with pd.HDFStore(folder / "broken.h5") as store:
        store.put("short", usual()[["age", "height"]])
        store.put("short/empty", usual()[["age", "job"]][:0])
        store.put("coded", with_categories(usual())[["grade"]], format="table")
    with h5py.File(folder / "broken.h5", "a") as file:
        del file["short/block1_values"]
        file["short/block1_values"] = np.zeros(3)
        file["coded/table"][0] = (0, [9])
        file["coded/table"].attrs["NROWS"] = 99


def compare(source, copy, table, rows, keep):
    expected, actual = load(source, table).iloc[rows], load(copy, table)
    if "tokyo" in expected and expected.ndim == 2:
        # A zone is written by its name, and pandas chooses the class.
        expected = expected.assign(tokyo=expected.tokyo.dt.tz_convert("Asia/Tokyo"))
    if keep:
        names = list(columns_of(expected, shows_index=False))
        expected = expected.iloc[:, [names.index(name) for name in keep]]
    is_frame = expected.ndim == 2
    same = pd.testing.assert_frame_equal if is_frame else pd.testing.assert_series_equal
    # Without a row, pandas cannot tell some types from its own files either.
    exact = {"check_dtype": bool(rows), "check_index_type": "equiv" if rows else False}
    same(actual, expected, check_freq=False, check_exact=True, **exact)
    if source.name == "coded-table.h5" and not keep:
        same(pd.read_hdf(copy, where="age > 40"), expected[expected.age > 40], **exact)


main(write, compare)
