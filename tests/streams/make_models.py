"""Writes models/made_*: exports of the kinds that the other models lack, with ONNX Runtime's outputs.

Run it from this folder, with onnx, onnxruntime and numpy installed. The tests only read its results.
"""

import pathlib
from collections.abc import Iterator

import numpy as np
import onnx
import onnxruntime

STEPS = 24
random = np.random.default_rng(1)


def build(shape: str, body: str, **weights: tuple[int, ...]) -> onnx.ModelProto:
    """A model from x to y, where `weights` gives the shape of each random one."""
    model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : 21]> made (float[{shape}] x) => () {{ {body} }}')
    for name, dims in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(random.uniform(-1, 1, dims).astype("f"), name))
    model.graph.output.append(onnx.helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, None))
    return model


def models() -> Iterator[tuple[str, onnx.ModelProto, tuple[int, ...], int]]:
    """Each with the shape of a whole sequence, and the axis of time in its input and output."""
    yield "open_axis", build(
        "batch,2,time",
        """zeros = Constant<value = float[1,2,3] {0, 0, 0, 0, 0, 0}>()  padded = Concat<axis = 2>(zeros, x)
           a = Conv(padded, w, b)  h = Tanh(a)  y = Conv<dilations = [2]>(h, v)""",
        w=(3, 2, 2), b=(3,), v=(2, 3, 2),
    ), (1, 2, STEPS), 2
    yield "unusual_cells", build(
        "steps,1,2",
        """direction = Constant<value_ints = [1]>()
           a = LSTM<hidden_size = 3, activations = ["HardSigmoid", "Softsign", "Relu"], clip = 0.9>(x, w4, r4, b4)
           s = Squeeze(a, direction)
           g = GRU<hidden_size = 3, activations = ["HardSigmoid", "Tanh"], linear_before_reset = 1>(s, w3, r3, b3)
           t = Squeeze(g, direction)  y = RNN<hidden_size = 2, clip = 0.5>(t, w, r, b)""",
        w4=(1, 12, 2), r4=(1, 12, 3), b4=(1, 24), w3=(1, 9, 3), r3=(1, 9, 3), b3=(1, 18), w=(1, 2, 3), r=(1, 2, 2), b=(1, 4),
    ), (STEPS, 1, 2), 0
    yield "peepholes", build(
        "steps,1,1",
        """direction = Constant<value_ints = [1]>()
           a = LSTM<hidden_size = 2>(x, w4, r4, b4, , h, c, p)  s = Squeeze(a, direction)
           y = GRU<hidden_size = 2>(s, w3, r3, b3)""",
        w4=(1, 8, 1), r4=(1, 8, 2), b4=(1, 16), h=(1, 1, 2), c=(1, 1, 2), p=(1, 6), w3=(1, 6, 2), r3=(1, 6, 2), b3=(1, 12),
    ), (STEPS, 1, 1), 0


if __name__ == "__main__":
    for name, model, shape, time in models():
        x = random.normal(0, 1, shape).astype("f")
        (y,) = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": x})
        folder = pathlib.Path("models") / f"made_{name}"
        folder.mkdir(exist_ok=True)
        onnx.save(model, folder / "model.onnx")
        for table, steps in {"inputs": x, "outputs": y}.items():
            np.savetxt(folder / f"{table}.csv", np.moveaxis(steps, time, 0).reshape(STEPS, -1), "%.9g", ",")
