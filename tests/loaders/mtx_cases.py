"""mtx_cases.py write FOLDER: seeded matrices. read PATH...: what Scanpy finds there, as JSON."""

import gzip
import io
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

GENES, CELLS = 120, 150
rng = np.random.default_rng(14)


def write_files(folder, matrix, *, prefix="", is_old=False, **options):
    folder.mkdir(exist_ok=True)
    text = io.BytesIO()
    scipy.io.mmwrite(text, matrix, comment="metadata_json: {}", **options)
    kind = "" if is_old else "\tGene Expression"
    features = "".join(f"{gene:03}\tG{gene}{kind}\n" for gene in range(GENES))
    files = {
        "matrix.mtx": text.getvalue(),
        "genes.tsv" if is_old else "features.tsv": features.encode(),
        "barcodes.tsv": "".join(f"AC{cell}-1\n" for cell in range(CELLS)).encode(),
    }
    for name, content in files.items():
        if is_old:
            (folder / f"{prefix}{name}").write_bytes(content.replace(b"\n", b"\r\n"))
        else:
            (folder / f"{prefix}{name}.gz").write_bytes(gzip.compress(content))


def write(folder):
    dense = rng.poisson(1.0, (GENES, CELLS))
    dense[:, [0, 70, CELLS - 1]] = 0
    by_cell = scipy.sparse.csc_array(dense).tocoo()
    write_files(folder / "counts", by_cell)
    write_files(folder / "old", by_cell, is_old=True)
    write_files(folder / "by-gene", scipy.sparse.csr_array(dense / 4))
    write_files(folder / "pattern", by_cell, field="pattern")
    write_files(folder / "geo", by_cell, prefix="GSM1_")
    write_files(folder / "geo", by_cell * 2**40, prefix="GSM2_")
    shutil.make_archive(str(folder / "counts"), "gztar", folder, "counts")
    shutil.make_archive(str(folder / "counts"), "zip", folder / "counts")


def read(path):
    import scanpy

    if path.suffix == ".h5ad":
        cells = scanpy.read_h5ad(path)
    else:
        cells = scanpy.read_10x_mtx(path)
        assert (scipy.io.mmread(next(path.glob("matrix.*"))).T != cells.X).nnz == 0
    return {
        "X": cells.X.toarray().tolist(),
        "barcodes": list(cells.obs_names),
        "genes": list(cells.var_names),
        "ids": [int(own) for own in cells.var["gene_ids"]],
    }


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    json.dump([read(Path(path)) for path in sys.argv[2:]], sys.stdout)
