"""Writes a folder as COCO lays it out. One picture is absent, and one is no picture."""

import json
import sys
from pathlib import Path

from PIL import Image

folder = Path(sys.argv[1])
for name in ("annotations", "val"):
    (folder / name).mkdir(parents=True)

picture = Image.new("RGB", (200, 100), (200, 120, 40))
picture.paste((40, 90, 160), (100, 0, 200, 100))
picture.save(folder / "val/both.png")
(folder / "val/damaged.png").write_text("not a picture")

images = [
    {"id": id, "file_name": name, "width": 200, "height": 100}
    for id, name in [(7, "both.png"), (3, "absent.png"), (5, "damaged.png")]
]
joints = ["head", "hip", "foot", "hand"]
categories = [
    {"id": 1, "name": "person", "keypoints": joints, "skeleton": [[1, 2], [2, 3], [1, 4]]},
    {"id": 18, "name": "<b>dog</b>"},
]
keypoints = [40, 20, 2, 45, 50, 2, 30, 80, 1, 0, 0, 0]
annotations = [
    {"id": 1, "image_id": 7, "category_id": 1, "bbox": [20, 10, 50, 80], "keypoints": keypoints},
    {"id": 2, "image_id": 3, "category_id": 99, "bbox": [10, 10, 30, 30]},
    {"id": 3, "image_id": 7, "category_id": 18, "bbox": [110.5, 40, 70, 50], "iscrowd": 1},
    {"id": 4, "image_id": 3, "category_id": 18, "bbox": [1, 2]},
]
instances = {"images": images, "annotations": annotations, "categories": categories}
(folder / "annotations/instances_val.json").write_text(json.dumps(instances))

captions = [{"id": 1, "image_id": 7, "caption": "A person and a <i>dog</i>."}]
(folder.parent / "captions.json").write_text(
    json.dumps({"images": images, "annotations": captions})
)
