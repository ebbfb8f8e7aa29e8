"""Compares exported HumanData files with the same frames cut here, in NumPy alone.

The argument is JSON: a list of [source, export, frames]. A mismatch raises.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np


def load(path):
    """A file's entries, as the originals' loaders leave them."""
    if path.endswith(".pkl"):
        return pickle.loads(Path(path).read_bytes())
    with np.load(path, allow_pickle=True) as file:
        entries = {key: value.item() if value.ndim == 0 else value for key, value in file.items()}
    if "image_path" in entries:
        entries["image_path"] = entries["image_path"].tolist()
    return entries


def upgrade(entries):
    boxes = entries.get("bbox_xywh")
    if boxes is not None and boxes.shape[1] == 4:
        entries["bbox_xywh"] = np.hstack([boxes, np.ones((len(boxes), 1))])
    for key in {"keypoints2d", "keypoints3d"} & set(entries):
        entries.setdefault(f"{key}_convention", "human_data")
    return entries


def select(entries, frames):
    holder = entries.get("optional", entries)
    ranges = holder.get("frame_range", [(k, k + 1) for k in range(entries["__data_len__"])])
    people = [person for frame in frames for person in range(*ranges[frame])]
    rows = {len(ranges): frames, sum(end - start for start, end in ranges): people}

    def cut(key, value):
        if key == "misc" or key.endswith("_mask"):
            return value
        if isinstance(value, dict):
            return {name: cut(name, entry) for name, entry in value.items()}
        if isinstance(value, np.ndarray | list) and len(value) in rows:
            chosen = rows[len(value)]
            return value[chosen] if isinstance(value, np.ndarray) else [value[k] for k in chosen]
        return value

    chosen = cut("", entries) | {"__data_len__": len(frames)}
    if "frame_range" in holder:
        ends = np.cumsum([0] + [ranges[frame][1] - ranges[frame][0] for frame in frames])
        chosen.get("optional", chosen)["frame_range"] = np.stack([ends[:-1], ends[1:]], axis=1)
        chosen["__instance_num__"] = len(people)
    return chosen


def assert_same(found, expected, where):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), (where, found.keys())
        for key, value in expected.items():
            assert_same(found[key], value, f"{where}/{key}")
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(found, expected, err_msg=where, strict=True)
    elif isinstance(expected, list | tuple):
        assert isinstance(found, list | tuple) and list(found) == list(expected), where
    else:
        assert not isinstance(found, np.ndarray) and found == expected, where


for source, export, frames in json.loads(sys.argv[1]):
    assert_same(load(export), select(upgrade(load(source)), frames), export)
