"""Grids and CF's ragged arrays, written with xarray and netCDF4, and read with xarray."""

import warnings

import netCDF4
import numpy as np
import pandas as pd
import xarray as xr
from cases import main

warnings.simplefilter("ignore")
rng = np.random.default_rng(9)
SELECTIONS = [{"rows": [4, 0, 4, 2]}, {"rows": [1]}, {"rows": [0, 1, 2, 3, 4]}]
SIZES = [3, 0, 5, 1, 2]
# For each file: the group, the dimension of the rows, the columns, and the unit of each time.
FILES = {
    "grid.nc": (
        "/",
        "time",
        "time t2m rain count lead is_day name wind",
        {"time": "s", "lead": "s"},
    ),
    "old.nc": ("/", "time", "time time_bnds level code late", {"time": "us", "time_bnds": "us"}),
    "nested.nc": ("/run", "step", "step loss", {}),
    "contiguous.nc": ("/", "station", "row_size lat time temp", {"time": "ms"}),
    "indexed.nc": ("/", "station", "lat time temp", {"time": "ms"}),
}
FILES |= {f"grid-{version}.zarr": FILES["grid.nc"] for version in [2, 3]}


def grid(path, zarr_format=None):
    def field():
        values = 280 + rng.normal(size=(5, 2, 3))
        values[1, 0, 2] = np.nan
        return ("time", "lat", "lon"), values

    variables = {
        "t2m": field(),
        "rain": field(),
        "count": ("time", [1, np.nan, 3, 4, 5]),
        "lead": ("time", pd.to_timedelta(range(5), "h")),
        "is_day": ("time", rng.random(5) < 0.5),
        "name": ("time", ["a", "", "Tromsø", "d", "e"]),
        "turned": (("lat", "time"), rng.random((2, 5))),
        "land": (("lat", "lon"), rng.random((2, 3))),
    }
    times = pd.date_range("2020-02-28", periods=5, freq="13h")
    axes = {"time": times, "lat": np.array([0.1, 45], "f4"), "lon": [10, 20, 30]}
    packed = {"dtype": "i2", "_FillValue": -32767}
    encoding = {
        "t2m": packed | {"scale_factor": 0.001, "add_offset": 280.0},
        "rain": packed | {"scale_factor": np.float32(0.01), "add_offset": np.float32(280)},
        "count": packed,
    }
    data = xr.Dataset(variables | {"wind": field()}, axes)
    encoding["wind"] = {"_FillValue": -999.5}
    if zarr_format:
        data.to_zarr(path, zarr_format=zarr_format, encoding=encoding)
    else:
        data.to_netcdf(
            path, encoding={name: own | {"zlib": True} for name, own in encoding.items()}
        )


def variable(file, name, dtype, dimensions, values, fill=None, **attributes):
    stored = file.createVariable(name, dtype, dimensions, fill_value=fill)
    stored[: len(values)] = values
    stored.setncatts(attributes)


def old(path):
    """The classic model, with a Julian date, bounds, characters and a variable that ends early."""
    with netCDF4.Dataset(path, "w", format="NETCDF4_CLASSIC") as file:
        for name, length in {"time": None, "ends": 2, "letters": 4}.items():
            file.createDimension(name, length)
        hours = 17_500_000 + 6.25 * np.arange(5)
        units = "hours since 1-1-1 00:00:0.0"
        variable(file, "time", "f8", "time", hours, units=units, bounds="time_bnds")
        variable(file, "time_bnds", "f8", ("time", "ends"), np.c_[hours, hours + 6])
        variable(file, "level", "i1", "time", [-56, 1, 2, -1, 4], _Unsigned="true")
        codes = np.array(["ab", "cdef", "", "g", "hi"], "S4").view("S1").reshape(5, 4)
        variable(file, "code", "S1", ("time", "letters"), codes)
        variable(file, "late", "f4", "time", [1.5, 2.5], fill=-9.9)


def nested(path):
    with netCDF4.Dataset(path, "w") as file:
        run = file.createGroup("run")
        run.createDimension("step", 5)
        variable(run, "step", "i4", "step", np.arange(5) * 10)
        variable(run, "loss", "f8", "step", rng.random(5))
        variable(run.createGroup("detail"), "rate", "f8", "step", rng.random(5))


def ragged(path, counts=None, index=None):
    with netCDF4.Dataset(path, "w") as file:
        file.featureType = "timeSeries"
        file.createDimension("station", 5)
        file.createDimension("obs", None)
        if counts:
            variable(file, "row_size", "i4", "station", counts, sample_dimension="obs")
        else:
            variable(file, "owner", "i2", "obs", index, instance_dimension="station")
        variable(file, "lat", "f4", "station", rng.random(5))
        units = "seconds since 1992-10-8 15:15:42.5 -06:00"
        variable(file, "time", "i4", "obs", rng.integers(0, 9999, 11), units=units)
        variable(file, "temp", "i2", "obs", rng.integers(0, 99, 11), scale_factor=0.5)


def load(path, group):
    return (
        xr.open_zarr(path).load()
        if str(path).endswith(".zarr")
        else xr.load_dataset(path, group=group)
    )


def samples(data):
    """The positions of each station's samples."""
    if "owner" in data:
        return [np.flatnonzero(data.owner.values == row) for row in range(data.sizes["station"])]
    return np.split(np.arange(data.sizes["obs"]), data.row_size.values.cumsum()[:-1])


def column(data, name, unit):
    values = data[name].values
    if unit:
        values = values.astype(f"{values.dtype.kind}8[{unit}]")
    if name == "count":
        values = np.where(np.isnan(values), None, values)
    return [values[own] for own in samples(data)] if "obs" in data[name].dims else values


def write(folder):
    grid(folder / "grid.nc")
    grid(folder / "grid-2.zarr", 2)
    grid(folder / "grid-3.zarr", 3)
    old(folder / "old.nc")
    nested(folder / "nested.nc")
    ragged(folder / "contiguous.nc", counts=SIZES)
    ragged(folder / "indexed.nc", index=rng.permutation(np.repeat(range(5), SIZES)))
    for name, (group, _, names, units) in FILES.items():
        data = load(folder / name, group)
        columns = {key: column(data, key, units.get(key)) for key in names.split()}
        narrow = {"rows": [3, 2], "keep": names.split()[-2:]}
        yield {
            "name": name,
            "table": group,
            "columns": columns,
            "isOrdered": name.endswith(".nc"),
            "selections": [*SELECTIONS, narrow],
        }

    ragged(folder / "overrun.nc", counts=[9] * 5)
    ragged(folder / "stray.nc", index=[7] + [0] * 10)
    with netCDF4.Dataset(folder / "model.nc", "w") as file:
        file.createDimension("time", 2)
        variable(
            file, "time", "i4", "time", [0, 59], units="days since 2000-1-1", calendar="360_day"
        )


def compare(source, copy, group, rows, keep):
    _, dimension, names, _ = FILES[source.name]
    data, actual = (load(path, group) for path in (source, copy))
    expected = data.isel({dimension: rows})
    if dimension == "station":
        own = [samples(data)[row] for row in rows]
        expected = expected.isel(obs=np.concatenate(own))
        if "owner" in data:
            expected.owner.values = np.repeat(range(len(rows)), list(map(len, own)))
    if keep:
        expected = expected.drop_vars(set(names.split()) - {*keep, dimension, "row_size"})
    xr.testing.assert_identical(actual, expected)
    for name, own in actual.variables.items():
        if own.dtype.kind != "U":
            assert own.encoding["dtype"] == data[name].encoding["dtype"], name
    if source.name == "nested.nc":
        rates = (xr.load_dataset(path, group="/run/detail") for path in (source, copy))
        xr.testing.assert_identical(next(rates).isel(step=rows), next(rates))


main(write, compare)
