"""Write a trained network in the forms that the project keeps."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from nertz_models.pose import Image
from nertz_models.training.detector import PIXEL_SCALE, PIXEL_ZERO, DetectorNetwork


def export_onnx(network: nn.Module, path: Path, samples: Image) -> None:
    """Quantise the convolutions to 8 bits, calibrated on `samples`: nearly twice as fast, and far smaller."""
    if isinstance(network, DetectorNetwork):
        outputs, free = ["maps"], {"pixels": {1: "height", 2: "width"}, "maps": {2: "rows", 3: "columns"}}
        quantised, last = ["Conv", "Relu", "Add", "Concat", "Resize"], "Conv"
    else:
        outputs = ["rank", "suit", "embedding"]
        free = {name: {0: "batch"} for name in ("pixels", *outputs)}
        quantised, last = ["Conv", "Relu"], "Relu"
    with TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        trace(network.eval(), torch.from_numpy(samples[:1]), exact, free, output_names=outputs, opset_version=17)
        quantization.quantize_static(
            exact,
            path,
            _Samples(samples),
            per_channel=True,
            reduce_range=True,  # Without it, sums overflow on processors that lack VNNI.
            activation_type=quantization.QuantType.QUInt8,
            op_types_to_quantize=quantised,
            # The last layer's outputs have very different ranges, so they stay exact.
            nodes_to_exclude=[node.name for node in onnx.load(exact).graph.node if node.op_type == last][-1:],
        )
    if isinstance(network, DetectorNetwork):
        onnx.save(_taking_bytes(onnx.load(path)), path)


def export_checkpoint(network: nn.Module, path: Path) -> None:
    """Save the weights in half precision, which is enough to train on from."""
    weights = network.state_dict().items()
    torch.save({name: value.half() if value.is_floating_point() else value for name, value in weights}, path)


def trace(network: nn.Module, example: Tensor, path: Path, free: dict[str, dict[int, str]], **options: object) -> None:
    """Write an exact ONNX file. `free` names the axes of any length, and its first key names the input."""
    # The tracing exporter is deprecated, but its successor records source paths in the file.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(network, example, path, input_names=[*free][:1], dynamic_axes=free, dynamo=False, **options)


def _taking_bytes(model: onnx.ModelProto) -> onnx.ModelProto:
    """Give the first convolution the pixels as they are. As floats, a large picture would take far more memory."""
    graph = model.graph
    first = next(node for node in graph.node if node.op_type == "Conv")
    first.input[0] = "scaled"
    constants = {"pixel_scale": np.array(PIXEL_SCALE, np.float32), "pixel_zero": np.array(PIXEL_ZERO, np.uint8)}
    graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in constants.items())
    graph.node.insert(0, onnx.helper.make_node("Transpose", ["pixels"], ["planes"], perm=(0, 3, 1, 2)))
    graph.node.insert(1, onnx.helper.make_node("DequantizeLinear", ["planes", *constants], ["scaled"]))
    return onnx.utils.Extractor(model).extract_model(["pixels"], ["maps"])


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, samples: Image) -> None:
        self._samples = iter(samples)

    def get_next(self) -> dict[str, Image] | None:
        return next(({"pixels": sample[None]} for sample in self._samples), None)
