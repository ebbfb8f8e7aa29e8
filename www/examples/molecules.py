"""Made-up molecules, saved as PyTorch Geometric's `InMemoryDataset` saves them."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scene import Array, pointers_of
from tensors import Archive, dictionary, group, name

CARBON, NITROGEN, OXYGEN = 6, 7, 8


def molecule(rng: Generator) -> dict[str, Array]:
    """Rings and chains, each of which hangs from an earlier atom."""
    bonds: list[tuple[int, int]] = []
    count = 0
    for part in range(rng.integers(3, 8)):
        is_ring = part == 0 or rng.random() < 0.3
        size = int(rng.integers(5, 7) if is_ring else rng.integers(1, 4))
        if count:
            degrees = np.bincount(np.ravel(bonds), minlength=count)
            bonds.append((rng.choice(np.flatnonzero(degrees < 3)), count))
        bonds += [(count + k, count + (k + 1) % size) for k in range(size - (not is_ring))]
        count += size
    degrees = np.bincount(np.ravel(bonds))
    others = np.where(degrees == 1, OXYGEN, NITROGEN)
    elements = np.where(rng.random(count) < 0.55 / degrees, others, CARBON)
    charges = (CARBON - elements) / 5 + rng.normal(0.05, 0.04, count)
    return {
        "x": np.c_[degrees, charges].round(2).astype(np.float32),
        "z": elements,
        "edge_index": np.r_[bonds, np.fliplr(bonds)],
        "y": np.array([(elements == OXYGEN).any()], np.int64),
    }


def write_molecules(path: Path, rng: Generator) -> None:
    graphs = [molecule(rng) for _ in range(60)]
    archive = Archive()
    data, slices = {}, {}
    for key in graphs[0]:
        parts = [graph[key] for graph in graphs]
        joined = np.concatenate(parts)
        data[key] = archive.tensor(joined.T if key == "edge_index" else joined)
        pointers = pointers_of(np.array([len(part) for part in parts]))
        slices[key] = archive.tensor(pointers.astype(np.int64))
    kind = name("torch_geometric.data.data", "Data")
    archive.save(path, group(dictionary(data), dictionary(slices), kind))
