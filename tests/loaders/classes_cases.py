"""classes_cases.py write FOLDER: seeded class folders. read FOLDER...: what `datasets` finds."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

os.environ["HF_HUB_OFFLINE"] = "1"

CLASSES = ["cat", "Zebra", "10", "2", "é dog", "test"]
rng = np.random.default_rng(14)


def picture(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rng.integers(0, 255, (4, 5, 3), dtype="uint8")).save(path)


def write(folder):
    for label in CLASSES:
        for name in ("cat.10.png", "cat.2.JPG"):
            picture(folder / "pets" / label / name)
    for kind in ("zip", "tar", "gztar"):
        shutil.make_archive(str(folder / "pets"), kind, folder, "pets")
    for split, count in {"train": 3, "test": 1}.items():
        for label in ("cat", "dog"):
            for number in range(count):
                picture(folder / "splits" / split / label / f"{number}.png")
    for name in ("a.png", "b.png", "more/c.png"):
        picture(folder / "captions" / name)
    rows = 'file_name,text,score\nmore/c.png,"x, y",1\na.png,z,2\n'
    (folder / "captions" / "metadata.csv").write_text(rows)


def read(folder):
    import datasets

    with tempfile.TemporaryDirectory() as cache:
        # Without a list, it would take the class `test` for a split.
        files = [str(path) for path in Path(folder).rglob("*.*") if path.is_file()]
        table = datasets.load_dataset("imagefolder", data_files=files, cache_dir=cache)["train"]
        names = getattr(table.features.get("label"), "names", None)
        rows = table.cast_column("image", datasets.Image(decode=False)).to_list()
    for row in rows:
        path = Path(row["image"]["path"])
        row.update(name=path.name, image=path.read_bytes().hex())
        if names:
            row["label"] = names[row["label"]]
    return {"names": names, "rows": rows}


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    json.dump([read(path) for path in sys.argv[2:]], sys.stdout)
