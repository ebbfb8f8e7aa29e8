"""Write files that deckle does not read into a folder, with the libraries that make them."""

import bz2
import gzip
import lzma
import os
import sqlite3
import struct
import sys
import wave
import zipfile
import zlib
from pathlib import Path

import joblib
import netCDF4
import numpy as np
import pyarrow as pa
import pyarrow.orc
import scipy.io
from PIL import Image

os.chdir(sys.argv[1])
TEXT = b"a,b\n1,2\n"
ARRAYS = {"x": np.arange(6.0)}


def write_zip(name, *members):
    with zipfile.ZipFile(name, "w") as archive:
        for member in members:
            archive.writestr(member, TEXT)


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def with_masked_crc(data):
    crc = crc32c(data)
    return data + struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


for name, compress in {"bz2": bz2, "xz": lzma}.items():
    Path(f"table.csv.{name}").write_bytes(compress.compress(TEXT))
Path("table.csv.lz4").write_bytes(pa.compress(TEXT, "lz4"))
Path("table.zlib").write_bytes(zlib.compress(TEXT))
joblib.dump(ARRAYS, "plain.joblib")
for method in ("zlib", "gzip", "bz2", "xz", "lzma"):
    joblib.dump(ARRAYS, f"{method}.joblib", (method, 3))

scipy.io.savemat("old.mat", ARRAYS)
for version, kind in {1: "CLASSIC", 2: "64BIT_OFFSET", 5: "64BIT_DATA"}.items():
    with netCDF4.Dataset(f"classic{version}.nc", "w", format=f"NETCDF3_{kind}") as file:
        file.createDimension("time", 3)
pyarrow.orc.write_table(pa.table(ARRAYS), "table.orc")
with sqlite3.connect("table.sqlite") as database:
    database.execute("create table numbers (x)")

write_zip("book.xlsx", "[Content_Types].xml", "xl/workbook.xml")

labels = struct.pack(">II", 0x801, 3) + bytes([5, 0, 4])
Path("labels-idx1-ubyte").write_bytes(labels)
Path("labels-idx1-ubyte.gz").write_bytes(gzip.compress(labels))
# A record of 640 bytes starts as a pickle does.
for size in (20, 640):
    record = with_masked_crc(struct.pack("<Q", size)) + with_masked_crc(bytes(size))
    Path(f"{size}.tfrecord").write_bytes(record)

for suffix in ("png", "jpg", "gif", "tiff", "bmp", "webp", "pdf"):
    Image.new("RGB", (4, 4)).save(f"picture.{suffix}")
with wave.open("sound.wav", "wb") as sound:
    sound.setparams((1, 2, 8000, 0, "NONE", ""))
    sound.writeframes(bytes(16))
print("null")
