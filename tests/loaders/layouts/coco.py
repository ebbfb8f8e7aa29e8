"""COCO's files of instances, captions and test images, read with pycocotools."""

import json

import numpy as np
from cases import main
from pycocotools import mask
from pycocotools.coco import COCO

rng = np.random.default_rng(8)
IDS = [int(id) for id in rng.permutation(900)[:7]]
IMAGES = [{"id": id, "file_name": f"å/{id:06}.jpg", "width": 12, "height": 9} for id in IDS]
CATEGORIES = [{"id": 1, "name": "person"}, {"id": 18, "name": "dog"}]


def instance(number, has_crowds):
    x, y = rng.integers(0, 5, 2).tolist()
    is_crowd = has_crowds and number % 5 == 0
    runs = mask.encode(np.asfortranarray(rng.integers(0, 2, (9, 12), "u1")))
    return {
        "id": 10**12 + number,
        # The last image has none, and the others' are not in their order.
        "image_id": IDS[rng.integers(6)],
        "category_id": CATEGORIES[number % 2]["id"],
        "bbox": [x, y + 0.25, 4, 3.5],
        "iscrowd": int(is_crowd),
        "segmentation": runs | {"counts": runs["counts"].decode()}
        if is_crowd
        else [[x, y, x + 4.5, y, x, y + 3]],
    }


def case(path, document, indent=None, notes=()):
    path.write_text(json.dumps(document, indent=indent))
    coco = COCO(path)
    images = coco.loadImgs(coco.getImgIds())
    columns = {key: [image[key] for image in images] for key in images[0]}
    if "annotations" in document:
        columns["annotations"] = [coco.imgToAnns[id] for id in IDS]
    selections = [
        {"rows": [5, 0, 6, 3]},
        {"rows": [6]},
        {"rows": [2, 1], "keep": ["file_name"]},
        {"rows": [4, 4], "warnings": ["dropped"], "reopens": False},
        {"rows": [], "reopens": False},
    ]
    if notes:
        # Without a crowd among them, the polygons are read as lists again.
        selections = [one | {"reopens": False} for one in selections]
    return {
        "name": path.name,
        "table": "/",
        "columns": columns,
        "selections": selections,
        "notes": notes,
    }


def write(folder):
    head = {"info": {"year": 2017}, "licenses": [{"id": 1}], "images": IMAGES}
    for name, has_crowds in [("polygons.json", False), ("crowds.json", True)]:
        annotations = [instance(number, has_crowds) for number in range(20)]
        document = head | {"annotations": annotations, "categories": CATEGORIES}
        if not has_crowds:
            yield case(folder / name, document)
            continue
        one = case(folder / name, document, notes=["mixed-values /annotations"])
        # Polygons and runs share a column, which is therefore their JSON.
        for annotation in sum(one["columns"]["annotations"], []):
            annotation["segmentation"] = json.dumps(annotation["segmentation"])
        yield one
    captions = [{"image_id": IDS[at % 3], "id": at, "caption": f'"{at}"'} for at in range(7)]
    yield case(folder / "captions.json", {"images": IMAGES, "annotations": captions}, indent=2)
    yield case(folder / "test.json", head | {"categories": CATEGORIES})

    broken = [instance(number, False) for number in range(4)]
    broken[0]["image_id"], broken[1]["category_id"], broken[2]["bbox"] = -1, 7, [1, 2]
    document = {"images": IMAGES + IMAGES[:1], "annotations": broken, "categories": CATEGORIES}
    (folder / "broken.json").write_text(json.dumps(document))


def compare(source, copy, _table, rows, keep):
    old, new = COCO(source), COCO(copy)
    ids = list(dict.fromkeys(IDS[row] for row in rows))
    images = [{key: old.imgs[id][key] for key in ["id", *(keep or old.imgs[id])]} for id in ids]
    expected = old.dataset | {"images": images}
    if "annotations" in expected:
        chosen = [one for one in expected["annotations"] if one["image_id"] in ids and not keep]
        expected["annotations"] = chosen
    # As text, in which 4 is not 4.0.
    assert json.dumps(new.dataset) == json.dumps(expected)
    for id, annotation in new.anns.items():
        if "segmentation" in annotation:
            assert (new.annToMask(annotation) == old.annToMask(old.anns[id])).all()


main(write, compare)
