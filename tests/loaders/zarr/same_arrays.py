"""Prints the arrays of a store that a copy stores otherwise. Fails if any has other values."""

import json
import sys
import warnings

import zarr
from plain import plain

warnings.simplefilter("ignore")
source = zarr.open_group(sys.argv[1], mode="r")
copy = zarr.open_group(sys.argv[2], mode="r", use_consolidated=True)
unconsolidated = zarr.open_group(sys.argv[2], mode="r", use_consolidated=False)
assert copy.metadata.zarr_format == source.metadata.zarr_format
assert dict(copy.attrs) == dict(source.attrs)
members = dict(source.members(max_depth=None))
assert members.keys() == dict(unconsolidated.members(max_depth=None)).keys()

changed = []
for name, array in members.items():
    if isinstance(array, zarr.Array):
        assert plain(copy[name][...]) == plain(array[...]), name
        assert (copy[name].dtype, copy[name].chunks) == (array.dtype, array.chunks), name
        if repr(copy[name].metadata.to_dict()) != repr(array.metadata.to_dict()):
            changed.append(f"/{name}")
print(json.dumps(sorted(changed)))
