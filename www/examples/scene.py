"""A synthetic street, saved as a superpoint hierarchy in layout 3."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]
Triple = tuple[float, float, float]

CLASSES = 7
GRASS, ROAD, WALL, ROOF, TREE, CAR, LAMP = range(CLASSES)
SPACING = 0.36


@dataclass
class Part:
    """A surface of one class and colour, which becomes one or more superpoints."""

    points: Array
    label: int
    rgb: Triple


def sheet(corner: Triple, along: Triple, across: Triple, spacing: float = SPACING) -> Array:
    """A regular grid over a parallelogram."""
    u, v = np.meshgrid(
        *(np.linspace(0, 1, round(np.linalg.norm(side) / spacing) + 1) for side in (along, across))
    )
    return np.asarray(corner + np.outer(u, along) + np.outer(v, across))


def sides(corner: Triple, size: Triple, spacing: float = SPACING) -> list[Array]:
    """The four upright faces of a box."""
    (x, y, z), (width, depth, height) = corner, size
    up = (0, 0, height)
    return [sheet((x, y + k * depth, z), (width, 0, 0), up, spacing) for k in (0, 1)] + [
        sheet((x + k * width, y, z), (0, depth, 0), up, spacing) for k in (0, 1)
    ]


def box(corner: Triple, size: Triple, spacing: float) -> Array:
    lid = sheet((*corner[:2], corner[2] + size[2]), (size[0], 0, 0), (0, size[1], 0), spacing)
    return np.concatenate([*sides(corner, size, spacing), lid])


def house(x: float, y: float, size: Triple, rgb: Triple) -> list[Part]:
    width, depth, height = size
    rise = depth * 0.4
    walls = sides((x, y, 0), (width, depth, height + rise))
    under_roof = [
        wall[wall[:, 2] <= height + rise * (1 - np.abs(2 * (wall[:, 1] - y) / depth - 1))]
        for wall in walls
    ]
    slopes = [
        sheet(
            (x - 0.3, y + k * depth, height), (width + 0.6, 0, 0), (0, (0.5 - k) * depth, rise), 0.3
        )
        for k in (0, 1)
    ]
    return [Part(wall, WALL, rgb) for wall in under_roof] + [
        Part(slope, ROOF, (168, 78, 58)) for slope in slopes
    ]


def tree(rng: Generator, x: float, y: float) -> list[Part]:
    radius = rng.uniform(1.4, 2.1)
    directions = rng.normal(size=(round(150 * radius**2), 3))
    crown = directions / np.linalg.norm(directions, axis=1, keepdims=True) * radius * (1, 1, 1.2)
    trunk = np.concatenate(sides((x - 0.1, y - 0.1, 0), (0.2, 0.2, 2.4), 0.2))
    return [
        Part(trunk, TREE, (104, 76, 52)),
        Part(crown + np.array([x, y, 2 + radius]), TREE, (58, 132, 66)),
    ]


def car(x: float, y: float, rgb: Triple) -> list[Part]:
    return [
        Part(box((x, y, 0.2), (4, 1.7, 0.7), 0.24), CAR, rgb),
        Part(box((x + 1, y + 0.1, 0.9), (2, 1.5, 0.6), 0.24), CAR, (70, 92, 116)),
    ]


def lamp(x: float, y: float) -> list[Part]:
    pole = np.linspace((x, y, 0), (x, y, 5), 36)
    arm = np.linspace((x, y, 5), (x, y - np.sign(y) * 1.4, 5.2), 12)
    return [Part(np.concatenate([pole, arm]), LAMP, (226, 196, 92))]


def street(rng: Generator) -> list[list[Part]]:
    """The objects, each a list of parts."""
    plots: list[tuple[float, float, Triple, Triple]] = [
        (-18, 7, (9, 7, 5.5), (226, 208, 176)),
        (-6, 7, (8, 7.5, 9), (200, 206, 214)),
        (8.5, 7.5, (9.5, 6.5, 4.5), (222, 180, 150)),
        (-18, -13, (7, 5.5, 3), (188, 204, 184)),
    ]
    lawns = np.concatenate([sheet((-20, y, 0), (40, 0, 0), (0, 11, 0)) for y in (-15, 4)])
    for x, y, (width, depth, _), _ in plots:
        outside = np.abs(lawns[:, :2] - (x + width / 2, y + depth / 2)) > (width / 2, depth / 2)
        lawns = lawns[outside.any(axis=1)]
    trees = [(5, 11), (-6, -11), (2, -12), (15, -12), (18, -7.5), (-7.5, 5.5)]
    return [
        [Part(sheet((-20, -3.6, 0), (40, 0, 0), (0, 7.2, 0)), ROAD, (104, 106, 112))],
        *([Part(lawns[side * lawns[:, 1] > 0], GRASS, (132, 172, 100))] for side in (-1, 1)),
        *(house(*plot) for plot in plots),
        *(tree(rng, x, y) for x, y in trees),
        car(-11, -2.8, (204, 62, 54)),
        car(1, 0.9, (56, 108, 196)),
        car(11, -2.8, (232, 232, 228)),
        *(lamp(x, y) for x, y in [(-15, 4.2), (-2, -4.2), (5, 4.2), (10, -4.2), (18, 4.2)]),
    ]


def patches(rng: Generator, points: Array) -> list[Array]:
    """Cuts a surface into compact pieces with a few rounds of k-means."""
    centres = rng.choice(points, len(points) // 170 + 1, replace=False)
    for _ in range(3):
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        pieces = [points[nearest == k] for k in np.unique(nearest)]
        centres = np.array([piece.mean(axis=0) for piece in pieces])
    return pieces


def pointers_of(counts: Array) -> Array:
    return np.insert(np.cumsum(counts, dtype=np.int32), 0, 0)


def level_arrays(node_of_point: Array, pos: Array, rgb: Array, labels: Array) -> dict[str, Array]:
    """The mean position and colour, and the class histogram, of each node."""
    counts = np.bincount(node_of_point)

    def mean(values: Array) -> Array:
        return np.stack([np.bincount(node_of_point, axis) / counts for axis in values.T], axis=1)

    histogram = np.zeros((len(counts), CLASSES), np.int16)
    np.add.at(histogram, (node_of_point, labels), 1)
    rows, columns = histogram.nonzero()
    return {
        "pos": mean(pos).astype(np.float32),
        "rgb": mean(rgb).astype(np.uint8),
        "_csr_/y/pointers": pointers_of(np.bincount(rows)),
        "_csr_/y/columns": columns.astype(np.uint8),
        "_csr_/y/values": histogram[rows, columns],
        "_csr_/y/shape": np.array(histogram.shape),
    }


def write_scene(path: Path, rng: Generator) -> None:
    pieces = [
        (owner, part, points)
        for owner, parts in enumerate(street(rng))
        for part in parts
        for points in patches(rng, part.points)
    ]
    # Shuffled, so that a few consecutive rows are spread over the scene.
    pieces = [pieces[k] for k in rng.permutation(len(pieces))]
    superpoint = np.repeat(np.arange(len(pieces)), [len(points) for *_, points in pieces])
    owner = np.array([owner for owner, *_ in pieces])
    pos = np.concatenate([points for *_, points in pieces])
    pos = np.round((pos + rng.normal(0, 0.03, pos.shape)) * 32) / 32
    rgb = np.array([part.rgb for _, part, _ in pieces])[superpoint]
    labels = np.array([part.label for _, part, _ in pieces])[superpoint]

    nodes = [np.arange(len(pos)), superpoint, owner[superpoint]]
    levels = [level_arrays(node_of_point, pos, rgb, labels) for node_of_point in nodes]
    for below, above, parents in zip(levels, levels[1:], [superpoint, owner], strict=False):
        below["super_index"] = parents.astype(np.int16)
        above["_cluster_/sub/pointers"] = pointers_of(np.bincount(parents))
        above["_cluster_/sub/value_0"] = parents.argsort(kind="stable").astype(np.int32)
        above["_cluster_/sub/is_index_value"] = np.ones(1, np.uint8)
    surfaces = [np.linalg.svd(points - points.mean(axis=0))[2][2] for *_, points in pieces]
    levels[1]["normal"] = np.round(surfaces, 3).astype(np.float16) + np.float16(0)

    with h5py.File(path, "w") as file:
        file.attrs["start_i_level"] = 0
        for depth, arrays in enumerate(levels):
            for name, array in arrays.items():
                packing = {"compression": "gzip", "shuffle": True, "chunks": array.shape}
                options = packing if array.nbytes > 4096 else {}
                file.create_dataset(f"level_{depth}/{name}", data=array, **options)
