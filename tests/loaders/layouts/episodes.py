"""Episodes as robomimic and Minari store them, written and read with h5py."""

import h5py
import numpy as np
from cases import main

rng = np.random.default_rng(5)


def robomimic(path, lengths):
    with h5py.File(path, "w") as file:
        data = file.create_group("data")
        data.attrs.update(env_args='{"env_name": "Lift"}', total=sum(lengths))
        for number, steps in enumerate(lengths):
            demo = data.create_group(f"demo_{number}")
            demo.attrs.update(model_file=f"<scene {number}/>" * 40, num_samples=steps)
            demo["actions"] = rng.normal(size=(steps, 7))
            demo["dones"] = np.arange(steps) == steps - 1
            image = rng.integers(0, 256, (steps, 2, 2, 3), "u1")
            demo.create_dataset("obs/image", data=image, compression="gzip")
            demo["obs/state"] = rng.random((steps, 3), "f4")
        names = np.array([f"demo_{number}" for number in range(len(lengths))], "S")
        file["mask/train"], file["mask/valid"] = names[:9], names[9:]


def uneven(path):
    """Unnumbered episodes: one is empty, one lacks an array, and their types differ."""
    with h5py.File(path, "w") as file:
        for name, steps in {"ann": 3, "bo": 0, "cy": 5, "di": 1, "ed": 2}.items():
            episode = file.create_group(name)
            episode["observations"] = rng.random((steps + 1, 2))
            episode["rewards"] = np.arange(steps, dtype="f8" if name == "cy" else "i4")
            episode["seed"] = rng.integers(99)
            if name != "di":
                episode["velocity"] = rng.random((steps, 2)) if steps else []
                episode.attrs["goal"] = rng.random(2)


def members(episode):
    paths = []
    episode.visit(paths.append)
    arrays = {path: episode[path][()] for path in paths if isinstance(episode[path], h5py.Dataset)}
    return dict(episode.attrs) | arrays


def natural(group):
    return sorted(group, key=lambda name: int(name[5:]) if name.startswith("demo_") else name)


def case(path, table, selections):
    with h5py.File(path) as file:
        rows = [{"name": name} | members(file[table][name]) for name in natural(file[table])]
    absent = {"goal": [None, None]}
    columns = {key: [(absent | row).get(key) for row in rows] for key in rows[0]}
    return {"name": path.name, "table": table, "columns": columns, "selections": selections}


def write(folder):
    robomimic(folder / "lift.hdf5", rng.integers(1, 9, 12).tolist())
    yield case(
        folder / "lift.hdf5",
        "/data",
        [
            {"rows": [2, 9, 10]},
            {"rows": [11]},
            {"rows": [0, 3], "keep": ["actions", "obs/state"]},
            {"rows": [10, 2, 10], "warnings": ["renamed", "reordered"], "reopens": False},
            {"rows": [], "reopens": False},
        ],
    )
    uneven(folder / "uneven.h5")
    yield case(folder / "uneven.h5", "/", [{"rows": [0, 1, 3, 4]}])

    robomimic(folder / "broken.hdf5", [3, 4, 5] * 4)
    with h5py.File(folder / "broken.hdf5", "a") as file:
        del file["data/demo_1/dones"], file["data/demo_11"], file["data/demo_3/obs/state"]
        file["data/demo_1/dones"] = [True]
        file["data/demo_2"].attrs["num_samples"] = 1
        file["data/demo_3/obs/state"] = np.zeros((3, 9))
    with h5py.File(folder / "many.h5", "w") as file:
        for number in range(2500):
            file[f"runs/{number}/x"] = np.arange(number % 3 + 1)
        file["runs/summary/mean"] = [1.0, 2.0]
    with h5py.File(folder / "layers.h5", "w") as file:
        for number in range(4):
            file[f"layer_{number}/kernel"] = np.zeros((3, number + 1))


def compare(source, copy, table, rows, keep):
    with h5py.File(source) as old, h5py.File(copy) as new:
        chosen = [natural(old[table])[row] for row in rows]
        kept = [name for name in natural(old[table]) if name in chosen]
        repeats = [name for at, name in enumerate(chosen) if name in chosen[:at]]
        names = natural(new[table])
        assert names[: len(kept)] == kept
        for before, after in zip(kept + repeats, names, strict=True):
            expected, actual = members(old[table][before]), members(new[table][after])
            wanted = [*keep, "num_samples"] if keep else expected
            assert sorted(actual) == sorted(wanted)
            for key in wanted:
                np.testing.assert_array_equal(actual[key], expected[key], strict=True)
        if "mask" in old:
            data = new["data"]
            assert data.attrs["env_args"] == old["data"].attrs["env_args"]
            assert data.attrs["total"] == sum(data[name].attrs["num_samples"] for name in names)
            for key, listed in old["mask"].items():
                assert list(new["mask"][key]) == [one for one in listed if one.decode() in kept]


main(write, compare)
