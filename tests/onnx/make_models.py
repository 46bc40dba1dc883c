"""Writes models/made_*: the attributes that no exported model in the corpus has, with ONNX Runtime's outputs.

Run it from this folder, with onnx, onnxruntime and numpy installed. The tests only read its results.
"""

import pathlib
import tempfile
from collections.abc import Iterator

import numpy as np
import onnx
import onnxruntime
from onnxruntime import quantization

random = np.random.default_rng(1)


def build(
    signature: str, body: str, weights: dict[str, tuple[int, ...]], opset: int = 21, functions: str = ""
) -> onnx.ModelProto:
    """Each of `body`'s tensors whose name starts with y is an output. `weights` gives the shape of each random one."""
    opsets = f'["" : {opset}, "ai.onnx.ml" : 1, "local" : 1]'
    model = onnx.parser.parse_model(
        f"<ir_version: 10, opset_import: {opsets}> made ({signature}) => () {{ {body} }} {functions}"
    )
    graph = model.graph
    for name, shape in weights.items():
        graph.initializer.append(onnx.numpy_helper.from_array(random.uniform(-1, 1, shape).astype("f"), name))
    for name in (name for node in graph.node for name in node.output if name.startswith("y")):
        graph.output.append(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
    return model


def save(folder: pathlib.Path, model: onnx.ModelProto) -> None:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    runner = onnxruntime.InferenceSession(model.SerializeToString(), options)
    inputs = [{x.name: random.normal(0, scale, x.shape).astype("f") for x in runner.get_inputs()} for scale in (1, 3)]
    tables = {"inputs": [row.values() for row in inputs], "outputs": [runner.run(None, row) for row in inputs]}
    folder.mkdir(exist_ok=True)
    onnx.save(model, folder / "model.onnx")
    for name, rows in tables.items():
        lines = (",".join(f"{float(number):.9g}" for tensor in row for number in tensor.flat) for row in rows)
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def ints(name: str, *numbers: int) -> str:
    return f"{name} = Constant<value_ints = {list(numbers)}>()"


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.rows = ({"x": random.normal(0, 2, shape).astype("f")} for _ in range(20))

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.rows, None)


def quantized(model: onnx.ModelProto, shape: tuple[int, ...], **options: object) -> onnx.ModelProto:
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        quantization.quantize_static(onnx.shape_inference.infer_shapes(model), file.name, Calibration(shape), **options)
        return onnx.load(file.name)


def models() -> Iterator[tuple[str, onnx.ModelProto]]:
    yield "bidirectional", build(
        "float[3,1,2] x, float[2,1,3] h, float[2,1,3] c",
        """y1, y2, y3 = LSTM<hidden_size = 3, direction = "bidirectional">(x, w4, r4, b4, , h, c)
           y4, y5 = GRU<hidden_size = 3, direction = "bidirectional", linear_before_reset = 1>(x, w3, r3, b3)
           y6 = RNN<hidden_size = 3, direction = "reverse", activations = ["LeakyRelu"], activation_alpha = [0.3]>(x, w, r)""",
        dict(w4=(2, 12, 2), r4=(2, 12, 3), b4=(2, 24), w3=(2, 9, 2), r3=(2, 9, 3), b3=(2, 18), w=(1, 3, 2), r=(1, 3, 3)),
    )
    yield "unusual_cells", build(
        "float[2,1,2] x, float[1,1,2] h",
        """y1 = GRU<hidden_size = 2>(x, w3, r3, b3, , h)
           y2 = LSTM<hidden_size = 2, clip = 0.5>(x, w4, r4, b4, , h, h, p)""",
        dict(w3=(1, 6, 2), r3=(1, 6, 2), b3=(1, 12), w4=(1, 8, 2), r4=(1, 8, 2), b4=(1, 16), p=(1, 6)),
    )
    yield "functions", build(
        "float[1,3] x",
        """a = local.block<slope = 0.5>(x, w, b)
           y = local.block(a, w)""",
        dict(w=(3, 3), b=(3,)),
        functions="""<domain: "local", opset_import: ["" : 21]> linear (x, w, b) => (y) { y = Gemm<transB = 1>(x, w, b) }
           <domain: "local", opset_import: ["" : 21, "local" : 1]> block <slope: float = 0.25> (x, w, b) => (y)
           { z = local.linear(x, w, b)  y = LeakyRelu<alpha: float = @slope>(z) }""",
    )
    yield "attention", build(
        "float[1,3,4] x",
        f"""{ints("heads", 1, 3, 2, 2)} {ints("last", -1)}
            n = LayerNormalization(x, g, b)  q = MatMul(n, w)  r = Reshape(q, heads)
            left = Transpose<perm = [0, 2, 1, 3]>(r)  right = Transpose<perm = [0, 2, 3, 1]>(r)
            scores = MatMul(left, right)  p = Softmax(scores)  y1 = MatMul(p, left)
            y2 = MatMul(m, x)  y3 = ReduceLogSumExp<keepdims = 0>(x, last)  y4 = GlobalMaxPool(x)""",
        dict(g=(4,), b=(4,), w=(4, 4), m=(2, 3)),
    )
    yield "elementwise", build(
        "float[1,5] x",
        """y1 = HardSwish(x)  y2 = HardSigmoid(x)  y3 = Selu(x)  y4 = Erf(x)  y5 = Ceil(x)  y6 = Sign(x)  y7 = Mish(x)
           four = Constant<value_float = 4.0>()  y8 = Pow(x, four)  size = Abs(x)  y9 = Pow(size, w)
           below = Less(x, w)  root = Sqrt(size)  y10 = Where(below, root, w)  y11 = Min(x, w)  y12 = Sub(w, x)""",
        dict(w=(5,)),
    )

    # Each of these is computed in integers, and cast to float at the end.
    integer_results = """Div(n, three); Div(n, m); Mod(n, three); Mod(n, m); Mod<fmod = 1>(n, m); Pow(m, four); ReduceMean(n);
        ReduceProd(m); MatMul(n, m); Sub(three, n); Sign(n); ArgMax(n); ArgMin<select_last_index = 1>(m); Div(count, three)"""
    yield "integers", build(
        "float[5] x",
        f"""{ints("three", 3)} {ints("four", 4)} {ints("low", -3)} {ints("high", 7)}
            least = Constant<value_int = -90>()  most = Constant<value_int = 90>()
            ten = Constant<value_float = 10.0>()  wide = Mul(x, ten)  whole = Cast<to = 7>(wide)
            n = Clip(whole, least, most)  above = Greater(x, w)  m = Where(above, low, high)
            ones = Cast<to = 7>(above)  count = ReduceSum(ones)"""
        + "".join(f" i{k} = {call}  y{k} = Cast<to = 1>(i{k})" for k, call in enumerate(integer_results.split(";"))),
        dict(w=(5,)),
    )
    best = build("float[2,3] x", "best = ArgMax<axis = 1, keepdims = 0>(x)  above = Greater(x, w)", dict(w=(3,)))
    best.graph.output.append(onnx.helper.make_tensor_value_info("best", onnx.TensorProto.INT64, None))
    best.graph.output.append(onnx.helper.make_tensor_value_info("above", onnx.TensorProto.BOOL, None))
    yield "only_integer_outputs", best
    # Each is scaled up, so that an error near its zero shows.
    yield "near_zeros", build(
        "float[2] x",
        """small = Constant<value_float = 1e-6>()  one = Constant<value_float = 1.0>()  t = Mul(x, small)
           a = Asinh(t)  y1 = Div(a, t)  b = Atanh(t)  y2 = Div(b, t)  size = Abs(t)  root = Sqrt(size)
           over = Add(one, size)  e = Acosh(over)  y3 = Div(e, root)  under = Sub(one, size)  f = Acos(under)  y4 = Div(f, size)
           huge = Constant<value_float = 1e30>()  far = Mul(x, huge)  y5 = Asinh(far)""",
        {},
    )
    yield "resolutions", build(
        "float[1,2,2,3] x",
        f"""{ints("sizes", 1, 2, 3, 2)} scales = Constant<value_floats = [1.0, 1.0, 1.5, 2.0]>()
            y1 = ConvTranspose<strides = [2, 3], dilations = [2, 1], group = 2, pads = [1, 0, 0, 1], output_padding = [1, 0]>(x, w, b)
            y2 = Resize<mode = "linear">(x, , scales)
            y3 = Resize<mode = "cubic", coordinate_transformation_mode = "align_corners">(x, , , sizes)""",
        dict(w=(2, 1, 2, 2), b=(2,)),
    )
    yield "indices", build(
        "float[2,3] x",
        f"""{ints("last", -1)} {ints("three", 3)} levels = Constant<value_floats = [0.5, 2.0]>()
            two = Constant<value = int64[1] {{2}}>()  rows = Constant<value = int64[2, 2] {{1, 2, 0, -3}}>()
            best = ArgMax<axis = 1>(x)  back = Sub(best, two)  y1 = Gather<axis = 1>(w, back)
            y2 = GatherElements<axis = 1>(x, back)  y3 = OneHot(back, three, levels)  pair = GatherND(x, rows)
            sign = Tanh(pair)  y4 = ScatterND<reduction = "add">(x, rows, sign)
            upper = Trilu(x)  y5 = CumSum<reverse = 1>(upper, last)""",
        dict(w=(2, 3)),
    )
    yield "constants", build(
        "float[1,2,3] x",
        """c = Conv<pads = [1, 1]>(u, v)  m = MaxPool<kernel_shape = [2]>(c)  a = AveragePool<kernel_shape = [2], pads = [1, 0]>(m)
           n = LayerNormalization(a, g)  p = PRelu(n, g)  e = Gelu(p)  kernel = Softmax(e)  y = Conv(x, kernel)""",
        dict(u=(1, 2, 4), v=(2, 2, 3), g=(3,)),
    )
    yield "scan", build(
        "float[3,2] x",
        """h = Constant<value_floats = [0.5, -0.5]>()
           y1, y2 = Scan<num_scan_inputs = 1, scan_input_directions = [1], body = cell (state, row) => (next, shown) {
               a = MatMul(row, w)  b = MatMul(state, r)  c = Add(a, b)  next = Tanh(c)  shown = Identity(next) }>(h, x)
           y3, y4 = Scan<num_scan_inputs = 1, scan_output_axes = [1], body = total (sum, row) => (more, shown) {
               more = Add(sum, row)  shown = Relu(more) }>(h, x)""",
        dict(w=(2, 2), r=(2, 2)),
    )
    yield "channels_last", build(
        "float[1,3,4,2] x",
        f"""{ints("pads", 0, 0, 0, 0, 0, 1, 1, 0)} a = Transpose<perm = [0, 3, 1, 2]>(x)  c = Conv(a, w)
            d = Transpose<perm = [0, 2, 3, 1]>(c)  e = Relu(d)  f = Transpose<perm = [0, 3, 1, 2]>(e)  g = Conv(f, v)
            h = Transpose<perm = [0, 2, 3, 1]>(g)  s = Add(h, e)  j = Concat<axis = 3>(s, e)  p = Pad(j, pads)
            q = Transpose<perm = [0, 3, 1, 2]>(p)  y = Conv(q, k)""",
        dict(w=(2, 2, 1, 1), v=(2, 2, 1, 1), k=(1, 4, 2, 2)),
    )
    gated = build(
        "float[1,2,4,4] x",
        """a = Conv<pads = [1, 1, 1, 1]>(x, w, b)  r = LeakyRelu<alpha = 0.1>(a)  p = MaxPool<kernel_shape = [2, 2]>(r)
           m = GlobalAveragePool(p)  g = Sigmoid(m)  s = Mul(p, g)  t = Add(s, p)  v = AveragePool<kernel_shape = [2, 2]>(t)
           f = Flatten(v)  y = Gemm<transB = 1>(f, u, c)""",
        dict(w=(3, 2, 3, 3), b=(3,), u=(2, 12), c=(2,)),
        opset=17,
    )
    unsigned = quantization.QuantType.QUInt8
    yield "qdq", quantized(gated, (1, 2, 4, 4), per_channel=True)
    yield "qoperator", quantized(gated, (1, 2, 4, 4), quant_format=quantization.QuantFormat.QOperator, activation_type=unsigned)


if __name__ == "__main__":
    for name, model in models():
        save(pathlib.Path("models") / f"made_{name}", model)
