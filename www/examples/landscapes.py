"""Painted landscapes, as the Hub keeps pictures: PNG files and class numbers in Parquet."""

import io
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.random import Generator
from PIL import Image
from scene import Array

HEIGHT, WIDTH = 96, 128
RIDGES = 3

# The colours of the sky, of the nearest ridge and of the sun, and how rugged the ridges are.
SCENES = {
    "meadow": ((150, 205, 245), (46, 125, 60), (255, 240, 160), 4),
    "desert": ((250, 215, 160), (190, 105, 50), (255, 250, 230), 3),
    "sea": ((250, 170, 150), (25, 80, 140), (255, 225, 130), 1),
    "mountains": ((50, 60, 110), (15, 20, 40), (235, 235, 245), 9),
}


def landscape(scene: str, rng: Generator) -> Array:
    sky, ground, sun, ruggedness = (np.array(part) for part in SCENES[scene])
    sky = sky + rng.normal(0, 10, 3)
    y, x = np.indices((HEIGHT, WIDTH))
    pixels = np.tile(sky, (HEIGHT, WIDTH, 1))
    pixels[np.hypot(x - rng.uniform(16, 112), y - rng.uniform(14, 40)) < rng.uniform(7, 13)] = sun
    for ridge in range(1, RIDGES + 1):
        waves = sum(np.sin(x * k / 22 + rng.uniform(0, 7)) / k for k in (1, 2, 5))
        pixels[y > 32 + 16 * ridge + ruggedness * waves] = sky + (ground - sky) * ridge / RIDGES
    return np.asarray(pixels.clip(0, 255), np.uint8)


def as_png(pixels: Array) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).quantize(8).save(file, "PNG", optimize=True)
    return file.getvalue()


def features_of(*numbers: str) -> dict[str, str]:
    """The metadata that names the pictures, the classes and these columns of numbers."""
    features = {
        "image": {"_type": "Image"},
        "label": {"names": list(SCENES), "_type": "ClassLabel"},
        **{name: {"dtype": "float64", "_type": "Value"} for name in numbers},
    }
    return {"huggingface": json.dumps({"info": {"features": features}})}


def write_landscapes(path: Path, rng: Generator) -> None:
    names = list(SCENES)
    labels = rng.choice(len(names), 120, p=[0.35, 0.25, 0.25, 0.15])
    pictures = [landscape(names[label], rng) for label in labels]
    columns = {
        "image": [
            {"bytes": as_png(pixels), "path": f"{k:03}.png"} for k, pixels in enumerate(pictures)
        ],
        "label": labels,
        "brightness": np.round([pixels.mean() / 255 for pixels in pictures], 3),
        "warmth": np.round([np.diff(pixels.mean((0, 1))[::-2])[0] / 255 for pixels in pictures], 3),
    }
    pq.write_table(pa.table(columns, metadata=features_of("brightness", "warmth")), path)
