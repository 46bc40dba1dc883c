"""Writes models/made_*: the attributes that no exported model in the corpus has, with ONNX Runtime's outputs.

Run it from this folder, with onnx, onnxruntime and numpy installed. The tests only read its results.
"""

import pathlib

import numpy as np
import onnx
import onnxruntime

random = np.random.default_rng(1)


def build(signature, body, weights, opset=21, functions=""):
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


def save(folder, model):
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


def ints(name, *numbers):
    return f"{name} = Constant<value_ints = {list(numbers)}>()"


def models():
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


if __name__ == "__main__":
    for name, model in models():
        save(pathlib.Path("models") / f"made_{name}", model)
