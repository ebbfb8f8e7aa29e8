"""See an ML dataset in a notebook cell, choose rows by eye, and have them in Python."""

from ._choice import NotReadyError, ViewerError
from ._options import Options, Step
from ._widget import Viewer, view

__all__ = ["NotReadyError", "Options", "Step", "Viewer", "ViewerError", "view"]
