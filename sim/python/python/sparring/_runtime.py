"""Finds the library of the `onnxruntime` package, for models that the builtin engine cannot run."""

import os
from importlib.util import find_spec
from pathlib import Path

from sparring import _native

_LIBRARIES = ("libonnxruntime.so*", "libonnxruntime.*dylib", "onnxruntime.dll")


def offer() -> None:
    """It neither imports the package nor loads the library."""
    # Set here, while there may be no other thread to read the environment.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    package = find_spec("onnxruntime")
    for folder in (package and package.submodule_search_locations) or ():
        for pattern in _LIBRARIES:
            for library in sorted(Path(folder, "capi").glob(pattern)):
                _native.offer_runtime(library)
