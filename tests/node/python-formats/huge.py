"""Write files past 4 GiB that take almost no disk: their zeros are holes."""

import io
import json
import os
import sys
import zipfile

import numpy as np

ROWS = 600_000_000
LAST = np.array([7, 8], "<i4").tobytes()
TAIL = np.array([1, 2, 3], "<i4")
ZEROS = bytes(1 << 24)


class Holey(io.FileIO):
    def write(self, data):
        if data is not ZEROS:
            return super().write(data)
        self.seek(len(data), os.SEEK_CUR)
        return len(data)


def write_rows(file):
    blocks, rest = divmod(8 * ROWS - len(LAST), len(ZEROS))
    for _ in range(blocks):
        file.write(ZEROS)
    file.write(bytes(rest) + LAST)


def write_npy(file, fortran=False):
    header = {"descr": "<i4", "fortran_order": fortran, "shape": (ROWS, 2)}
    np.lib.format.write_array_header_1_0(file, header)
    write_rows(file)


os.chdir(sys.argv[1])
for name, fortran in [("huge.npy", False), ("fortran.npy", True)]:
    with Holey(name, "w") as file:
        write_npy(file, fortran)

with Holey("huge.npz", "w") as file, zipfile.ZipFile(file, "w") as archive:
    with archive.open("rows.npy", "w", force_zip64=True) as member:
        write_npy(member)
    with archive.open("tail.npy", "w") as member:
        np.save(member, TAIL)

with Holey("huge.safetensors", "w") as file:
    rows = {"dtype": "I32", "shape": [ROWS, 2], "data_offsets": [0, 8 * ROWS]}
    tail = {"dtype": "I32", "shape": [3], "data_offsets": [8 * ROWS, 8 * ROWS + 12]}
    header = json.dumps({"rows": rows, "tail": tail}).encode()
    file.write(len(header).to_bytes(8, "little") + header)
    write_rows(file)
    file.write(TAIL.tobytes())

print(ROWS)
