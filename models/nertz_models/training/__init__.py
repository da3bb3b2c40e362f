"""Rebuild the networks. Needs the `train` extra; run `python -m nertz_models.training --help`."""

import os

# Read at import. Ultralytics would otherwise go online, and each process that renders would use every core.
os.environ.setdefault("YOLO_OFFLINE", "1")
os.environ.setdefault("YOLO_AUTOINSTALL", "false")
os.environ.setdefault("OMP_NUM_THREADS", "1")
