"""Writes one seeded table of 24 MB in each kind of compressed file that other workers help with."""

import sys
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import zarr

folder = Path(sys.argv[1])
rng = np.random.default_rng(3)
ROWS = 1_500_000
columns = {"a": rng.integers(0, 50, ROWS), "b": np.arange(ROWS) // 7 / 4}

with h5py.File(folder / "table.h5", "w") as file:
    for name, values in columns.items():
        file.create_dataset(name, data=values, chunks=(20_000,), compression=1, shuffle=True)
    late_chunk = file["b"].id.get_chunk_info(60)
damaged = bytearray((folder / "table.h5").read_bytes())
damaged[late_chunk.byte_offset + 20] ^= 0xFF
(folder / "damaged.h5").write_bytes(damaged)

store = zarr.open_group(folder / "table.zarr", mode="w")
for name, values in columns.items():
    store.create_array(name, data=values, chunks=(30_000,))
for name, version in [("table", "2.0"), ("old-pages", "1.0")]:
    pq.write_table(
        pa.table(columns),
        folder / f"{name}.parquet",
        compression="zstd",
        use_dictionary=False,
        row_group_size=400_000,
        write_page_checksum=True,
        data_page_version=version,
    )
np.savez_compressed(folder / "table.npz", **{name: own[:700_000] for name, own in columns.items()})
print([float(values.sum()) for values in columns.values()])
