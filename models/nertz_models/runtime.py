"""Run a shipped network in onnxruntime, on a GPU or neural engine if one proves better than the CPU."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read by native code during the import.

import numpy as np
import onnxruntime

from nertz_models.pose import Image, Vector

WEIGHTS = Path(__file__).with_name("weights")

Network = Callable[[Image], Sequence[Vector]]
"""From an input, such as a batch of BGR pictures, to the network's outputs. Several threads may call it at once."""

_ACCELERATORS = ("CUDAExecutionProvider", "DmlExecutionProvider", "CoreMLExecutionProvider")
_LEAST_GAIN = 1.5  # Timings wobble, and the choice should be the same at every start.
_MOST_ERROR = 0.05  # Of an output's spread. Rounding differs between providers.
_THREADS = 2


def open_network(path: Path, shapes: Sequence[tuple[int, ...]]) -> Network:
    """`shapes` are those of some usual inputs."""
    network = open_on(path)
    for provider in _ACCELERATORS:
        if provider in onnxruntime.get_available_providers():
            with suppress(Exception):  # A driver may fail in any way, and the CPU is always enough.
                network = better(network, _one_at_a_time(open_on(path, provider)), shapes)
    return network


def better(trusted: Network, rival: Network, shapes: Sequence[tuple[int, ...]]) -> Network:
    """The rival, if it gives the same outputs sooner. Small inputs of changing size often run slower on a GPU."""
    rng = np.random.default_rng(0)
    warm_up, *inputs = (rng.integers(0, 256, shape, np.uint8) for shape in (shapes[0], *shapes))
    outputs, seconds = [], []
    for network in (trusted, rival):
        network(warm_up)
        started = time.perf_counter()
        outputs.append([output for pixels in inputs for output in network(pixels)])
        seconds.append(time.perf_counter() - started)
    same = all(abs(right - other).max() <= _MOST_ERROR * np.ptp(right) for right, other in zip(*outputs, strict=True))
    return rival if same and seconds[1] * _LEAST_GAIN < seconds[0] else trusted


def open_on(path: Path, provider: str = "CPUExecutionProvider", threads: int = _THREADS) -> Network:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(os.cpu_count() or 1, threads)
    options.inter_op_num_threads = 1
    # A spinning thread would take the core that the decoder needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Memory patterns are kept for every size of input that was ever seen, and DirectML forbids them.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False  # It would keep the 200 MB that finding the table takes.
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=[provider])
    name = session.get_inputs()[0].name
    return lambda values: session.run(None, {name: values})


def _one_at_a_time(network: Network) -> Network:
    """DirectML does not allow two threads in one session."""
    lock = threading.Lock()

    def run(pixels: Image) -> Sequence[Vector]:
        with lock:
            return network(pixels)

    return run
