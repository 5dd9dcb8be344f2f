"""Runs ONNX's own checker on the files named on the command line."""

import sys

import onnx

for path in sys.argv[1:]:
    onnx.checker.check_model(path, full_check=True)
    print(f"{path} passes onnx.checker")
