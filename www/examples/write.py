"""Write the synthetic examples of the landing page into www/public/examples."""

import csv
import json
import pickle
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from landscapes import write_landscapes
from leaky import write_leaky
from molecules import write_molecules
from numpy.random import Generator
from scene import Array, pointers_of, write_scene
from tensors import Archive, group, name, value

SEED = 7
FOLDER = Path(__file__).parent.parent / "public" / "examples"


def write_groups(path: Path, rng: Generator) -> None:
    """Charged particles curling out of a collision: a layer and a position for each hit."""
    sizes = rng.gamma(4, 8, 240).astype(int) * (rng.random(240) > 0.04)
    layers = np.concatenate([np.arange(size) for size in sizes])
    heading, curl, climb = (
        np.repeat(values, sizes)
        for values in (
            rng.uniform(0, 2 * np.pi, 240),
            rng.normal(0, 0.04, 240),
            rng.normal(0, 0.4, 240),
        )
    )
    angle = heading + curl * layers / 2
    reach = (layers + 1) * np.sinc(curl * layers / (2 * np.pi))
    with h5py.File(path, "w") as file:
        file["pointers"] = pointers_of(sizes)
        file["is_index_value"] = np.zeros(2, np.uint8)
        file["value_0"] = layers.astype(np.uint8)
        file["value_1"] = np.c_[
            reach * np.cos(angle), reach * np.sin(angle), climb * layers
        ].astype(np.float16)


def walker(phase: float) -> Array:
    """COCO's 17 joints in mid-stride, in body heights, with y pointing down."""

    def limb(x: float, y: float, swing: float, bend: float, length: float) -> Array:
        angles = np.array([swing, swing + bend])
        return np.asarray(
            (x, y) + np.cumsum(length * np.c_[np.sin(angles), np.cos(angles)], axis=0)
        )

    joints = np.zeros((17, 2))
    joints[:5] = [(0, 0.08), (0.02, 0.06), (-0.02, 0.06), (0.045, 0.075), (-0.045, 0.075)]
    for k, side in enumerate((1, -1)):
        swing = side * np.sin(phase)
        joints[[5 + k, 11 + k]] = [(side * 0.1, 0.2), (side * 0.06, 0.52)]
        joints[[7 + k, 9 + k]] = limb(side * 0.1, 0.2, side * 0.25 - 0.4 * swing, 0.5, 0.16)
        joints[[13 + k, 15 + k]] = limb(side * 0.06, 0.52, 0.15 + 0.35 * swing, -0.3, 0.24)
    return joints


def write_people(path: Path, rng: Generator) -> None:
    """People who walk into view and out again, as multi-person HumanData."""
    frames, people = 48, 7
    start, speed = rng.uniform(-350, 900, people), rng.uniform(10, 24, people)
    height, betas = rng.uniform(240, 420, people), rng.normal(0, 1, (people, 10))
    places = start + speed * np.arange(frames)[:, None]
    frame, person = np.nonzero((places > 100) & (places < 1180))
    joints = np.array([walker(0.5 * t + k) for t, k in zip(frame, person, strict=True)])
    joints = (
        joints * height[person, None, None]
        + np.c_[places[frame, person], 420 - height[person] / 2.5][:, None]
    )
    low, high = joints.min(axis=1) - 14, joints.max(axis=1) + 14
    pointers = pointers_of(np.bincount(frame, minlength=frames))
    entries: dict[str, Any] = {
        "__key_strict__": False,
        "__data_len__": frames,
        "__instance_num__": len(frame),
        "__keypoints_compressed__": False,
        "optional": {"frame_range": np.c_[pointers[:-1], pointers[1:]]},
        "image_path": [f"crossing/{k:04}.jpg" for k in range(frames)],
        "bbox_xywh": np.c_[low, high - low, np.ones(len(frame))].round().astype(np.float32),
        "keypoints2d": np.dstack([joints, np.ones(joints.shape[:2])]).round().astype(np.float32),
        "keypoints2d_mask": np.ones(17, np.uint8),
        "keypoints2d_convention": "coco",
        "smpl": {"betas": betas[person].round(2).astype(np.float32)},
        "meta": {"track_id": person},
    }
    np.savez_compressed(path, **entries)


def write_wave(path: Path, rng: Generator) -> None:
    """Collocation points of a standing wave on the unit square."""
    x, y, t = rng.random((3, 3000))
    u = np.sin(2 * np.pi * x) * np.sin(3 * np.pi * y) * np.cos(t)
    labels = {0: {"name": 0, "dof": range(len(u))}, 1: {"name": 1, "dof": ["x", "y", "t", "u"]}}
    archive = Archive()
    arguments = group(
        archive.REBUILD,
        name("pina.label_tensor", "LabelTensor"),
        archive.arguments(np.c_[x, y, t, u].astype("<f4")),
        value({"full": True, "_labels": labels}),
    )
    archive.save(path, name("torch._tensor", "_rebuild_from_type_v2") + arguments + pickle.REDUCE)


def write_reviews(path: Path, rng: Generator) -> None:
    """Product reviews whose topics are far from balanced."""
    topics = ["battery", "screen", "delivery", "price", "keyboard", "support", "packaging"]
    verdicts = ["a letdown", "worse than I hoped", "fine, I suppose", "rather good", "excellent"]
    openings = ["The", "After a week, the", "Honestly, the", "For daily work the", "So far the"]
    weights = 1 / np.arange(1, len(topics) + 1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["sentence", "label", "stars", "customer", "confidence"])
        for topic in rng.choice(topics, 600, p=weights / weights.sum()):
            stars = rng.binomial(4, 0.65)
            sentence = f"{rng.choice(openings)} {topic} is {verdicts[stars]}."
            writer.writerow(
                [sentence, topic, stars + 1, f"c{rng.integers(90):02}", round(rng.beta(6, 2), 3)]
            )


def write_shapes(path: Path, rng: Generator) -> None:
    """Small pictures of four shapes, with labels and an embedding that nearly separates them."""
    names = np.array(["disc", "square", "diamond", "ring"])
    kinds = rng.choice(4, 400, p=[0.4, 0.3, 0.2, 0.1])
    images = np.full((len(kinds), 24, 24, 3), (30, 34, 44), np.uint8)
    for image, kind in zip(images, kinds, strict=True):
        offsets = np.abs(np.moveaxis(np.indices((24, 24)), 0, 2) - rng.uniform(9, 14, 2))
        distance = np.linalg.norm(offsets, [2, np.inf, 1, 2][kind], axis=2) / rng.uniform(5, 9)
        image[(distance < 1) & (distance > (0.6 if names[kind] == "ring" else -1))] = rng.integers(
            80, 256, 3
        )
    centres = np.array([(0, 0), (5, 1), (3.5, 4.5), (-1.5, 3)])
    embedding = (centres[kinds] + rng.normal(0, 0.85, (len(kinds), 2))).astype(np.float32)
    np.savez_compressed(path, label=names[kinds], embedding=embedding, image=images)


def write_weather(path: Path, rng: Generator) -> None:
    """A year of daily readings at three stations, of which the last quarter is for testing."""
    stations = np.array(["harbour", "valley", "summit"])
    day, station = np.divmod(np.arange(360 * len(stations)), len(stations))
    season = -np.cos(2 * np.pi * (day - 20) / 365)
    celsius = np.take([12, 10, 2], station) + 9 * season + rng.normal(0, 2.5, len(day))
    rain = rng.gamma(1.2, 4, len(day)) * (rng.random(len(day)) < 0.35)
    dry = rng.choice(["clear", "cloudy"], len(day))
    readings = pa.table(
        {
            "day": np.datetime64("2025-01-01") + day,
            "station": stations[station],
            "celsius": celsius.round(1).astype(np.float32),
            "rain_mm": rain.round(1).astype(np.float32),
            "sky": np.where(rain > 0, np.where(celsius < 0, "snow", "rain"), dry),
        }
    )
    keys = [f"data/train-{k:05}-of-00003.parquet" for k in range(3)]
    keys.append("data/test-00000-of-00001.parquet")
    (path / "data").mkdir(parents=True, exist_ok=True)
    rows = len(readings) // len(keys)
    for position, key in enumerate(keys):
        pq.write_table(readings.slice(position * rows, rows), path / key)
    # A static host lists no folders, so the page reads this.
    path.with_suffix(".json").write_text(json.dumps(keys, indent=2) + "\n")


WRITERS = {
    "scene.h5": write_scene,
    "groups.h5": write_groups,
    "people.npz": write_people,
    "wave.pt": write_wave,
    "reviews.csv": write_reviews,
    "shapes.npz": write_shapes,
    "weather": write_weather,
    "landscapes.parquet": write_landscapes,
    "molecules.pt": write_molecules,
    "leaky": write_leaky,
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for stream, (file_name, write) in enumerate(WRITERS.items()):
        write(FOLDER / file_name, np.random.default_rng([SEED, stream]))
