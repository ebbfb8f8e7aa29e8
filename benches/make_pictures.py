"""Writes a Parquet file of JPEG pictures in small pages: `make_pictures.py PATH COUNT`."""

import io
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

SIDE = 96
ROWS_IN_GROUP = 1000
ROWS_IN_PAGE = 16


def picture(rng: np.random.Generator) -> dict[str, bytes | str]:
    coarse = Image.fromarray(rng.integers(0, 256, (12, 12, 3), np.uint8))
    file = io.BytesIO()
    coarse.resize((SIDE, SIDE)).save(file, "jpeg", quality=90)
    return {"bytes": file.getvalue(), "path": "picture.jpg"}


def write(path: str, count: int) -> None:
    rng = np.random.default_rng(0)
    columns = {"image": [picture(rng) for _ in range(count)], "label": rng.integers(0, 10, count)}
    pq.write_table(
        pa.table(columns),
        path,
        row_group_size=ROWS_IN_GROUP,
        write_batch_size=ROWS_IN_PAGE,
        data_page_size=1 << 16,
        use_dictionary=False,
        write_page_index=True,
    )


write(sys.argv[1], int(sys.argv[2]))
