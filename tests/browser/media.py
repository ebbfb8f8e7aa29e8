"""Writes Parquet files of pictures, sounds and conversations into the folder that is named."""

import io
import json
import struct
import sys
import wave
import zlib
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

root = Path(sys.argv[1])
COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


def picture(kind, colour="red", size=(300, 200), **options):
    file = io.BytesIO()
    Image.new("RGB", size, COLOURS[colour]).save(file, kind, **options)
    return file.getvalue()


def blank_png(side):
    """A few kilobytes that decode to gigabytes, which PIL could not hold to write them."""

    def chunk(name, body):
        check = zlib.crc32(name + body)
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", check)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((1 + side // 8) * side)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def write(name, columns, features):
    table = pa.table(columns)
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(metadata), root / name)


def write_pictures():
    turned = Image.Exif()
    turned[0x0112] = 6
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" onload="top.ran = 1">
      <script>top.ran = 1</script><rect width="40" height="20" fill="#00f"/></svg>"""
    files = [picture(kind) for kind in ("png", "jpeg", "gif", "bmp", "webp", "avif")]
    files += [picture("webp", "green", lossless=True), picture("jpeg", exif=turned), svg]
    files += [blank_png(20_000), picture("tiff"), picture("png")[:40]]
    cells = [{"bytes": file, "path": None} for file in files]
    cells += [{"bytes": None, "path": "<i>far</i>.png"}, None]
    columns = {
        "image": cells,
        "label": [row % 2 for row in range(len(cells))],
        "note": [f"<b>{row}</b>" for row in range(len(cells))],
    }
    label = {"_type": "ClassLabel", "names": ["cat", "dog"]}
    write("pictures.parquet", columns, {"image": {"_type": "Image"}, "label": label})

    pixels = np.array([np.full((9, 12, 3), colour, np.uint8) for colour in COLOURS.values()])
    with h5py.File(root / "pixels.h5", "w") as file:
        file["last"] = pixels
        file["planar"] = pixels.transpose(0, 3, 1, 2)
    np.save(root / "flat.npy", np.repeat([[0.0], [1.0]], 64, axis=1))


def write_sounds():
    seconds = np.arange(24_000) / 8000
    samples = np.sin(2 * np.pi * 440 * seconds) * np.where(seconds < 1.5, seconds / 2, 0)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes((samples * 32767).astype("<i2").tobytes())
    turns = [("system", "Be brief."), ("user", "Is <b>this</b> bold?"), ("assistant", "No.\nText.")]
    columns = {
        "clip": [{"bytes": own, "path": "a.wav"} for own in (file.getvalue(), b"not a sound")],
        "samples": [{"array": samples, "sampling_rate": rate} for rate in (4000, 48_000)],
        "messages": [[{"role": role, "content": text} for role, text in turns], []],
        "shared": [[{"from": "human", "value": "Hello"}], None],
    }
    write("sounds.parquet", columns, {"clip": {"_type": "Audio"}})


write_pictures()
write_sounds()
