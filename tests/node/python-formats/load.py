"""Print every array in some files, as NumPy, pickle and safetensors load them."""

import json
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
from describe import arrays
from safetensors.numpy import load_file

LOADERS = {
    ".npy": lambda path: np.load(path, allow_pickle=True),
    ".npz": lambda path: dict(np.load(path, allow_pickle=True)),
    ".pkl": lambda path: pickle.loads(path.read_bytes()),
    ".safetensors": load_file,
}

warnings.simplefilter("error")
json.dump([arrays(LOADERS[path.suffix](path)) for path in map(Path, sys.argv[1:])], sys.stdout)
