"""Writes models/made_*: what the converter makes of further layers, with the outputs of TFLite's reference kernels.

Run it from this folder, with TensorFlow 2.19 installed. The tests only read its results.
"""

import pathlib
from collections.abc import Callable, Iterator

import flatbuffers
import keras
import numpy as np
import tensorflow as tf
from keras import layers
from tensorflow.lite.python import schema_py_generated as schema

random = np.random.default_rng(1)


def draw(shape: tuple[int, ...], spread: float = 1) -> np.ndarray:
    return random.normal(0, spread, shape).astype("f")


def converted(converter: tf.lite.TFLiteConverter, shapes: list[tuple[int, ...]], kind: str, spread: float = 1) -> bytes:
    if kind != "float":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if kind == "int8":
        converter.representative_dataset = lambda: ([draw(shape, spread) for shape in shapes] for _ in range(20))
        converter.inference_input_type = converter.inference_output_type = tf.int8
    return converter.convert()


def from_keras(shape: tuple[int, ...], body: Callable, kind: str, batch: int | None = None) -> bytes:
    """Keras starts biases at 0 and scales at 1, which the converter would fold away. So they are drawn."""
    x = keras.Input(shape, batch_size=batch)
    model = keras.Model(x, body(x))
    for weight in model.weights:
        if "variance" in weight.name or "gamma" in weight.name:
            weight.assign(random.uniform(0.5, 1.5, weight.shape))
        elif "kernel" not in weight.name:
            weight.assign(random.uniform(-0.4, 0.4, weight.shape))
    return converted(tf.lite.TFLiteConverter.from_keras_model(model), [(1, *shape)], kind)


def from_function(shapes: list[tuple[int, ...]], body: Callable, kind: str, spread: float = 1) -> bytes:
    function = tf.function(body, autograph=False).get_concrete_function(*map(tf.TensorSpec, shapes))
    return converted(tf.lite.TFLiteConverter.from_concrete_functions([function], tf.Module()), shapes, kind, spread)


def chain(*steps: Callable) -> Callable:
    return keras.Sequential(steps)


def mobile() -> Callable:
    return chain(
        layers.Rescaling(0.5, -0.1),
        layers.ZeroPadding2D(((0, 1), (0, 1))),
        layers.Conv2D(4, 3, strides=2, activation="relu6"),
        layers.DepthwiseConv2D(3, padding="same", dilation_rate=2),
        layers.PReLU(shared_axes=[1, 2]),
        layers.Cropping2D(((1, 0), (0, 1))),
        layers.Conv2D(4, 1, groups=2, activation="relu"),
        layers.BatchNormalization(),
        layers.AveragePooling2D(2, padding="same"),
        layers.Conv2DTranspose(2, 3, strides=2, padding="same"),
        layers.Flatten(),
        layers.Dense(3),
    )


def causal(x: keras.KerasTensor) -> keras.KerasTensor:
    x = layers.Conv1D(4, 1)(x)
    for dilation in (1, 3):
        value, gate = keras.ops.split(layers.Conv1D(8, 2, padding="causal", dilation_rate=dilation)(x), 2, axis=-1)
        x = x - keras.ops.tanh(value) * keras.ops.sigmoid(gate)
    return layers.Dense(2)(x)


def attention(x: keras.KerasTensor) -> keras.KerasTensor:
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 3)(x, x))
    return layers.UnitNormalization()(layers.Dense(5, activation="gelu")(layers.GlobalMaxPooling1D()(x)))


def moves(x: tf.Tensor) -> list[tf.Tensor]:
    """The convolution leaves its channels first, so each operator has to find its axes."""
    x = tf.nn.conv2d(x, draw((1, 2, 2, 4)), 1, "SAME")
    return [
        x[0, ::-1, 1:, -1],
        x[..., None, 1::2],
        tf.pad(x, [[0, 0], [1, 2], [0, 0], [0, 1]], "SYMMETRIC")[:, :, 0],
        tf.pad(x, [[0, 0], [0, 0], [1, 0], [2, 0]], constant_values=0.5)[:, 1],
        tf.split(x, [1, -1], 3)[1],
        tf.stack(tf.unstack(x, axis=1)[::-1], -1),
        tf.transpose(x, [0, 2, 3, 1]),
        tf.nn.depth_to_space(x, 2),
        tf.image.resize(x, [3, 5])[..., 0],
        tf.compat.v1.image.resize_nearest_neighbor(x, [3, 4], align_corners=True)[..., 1],
        tf.reduce_sum(x, [1, 3]),
        tf.nn.softmax(x)[:, 0],
    ]


def functions(x: tf.Tensor, y: tf.Tensor) -> list[tf.Tensor]:
    return [
        tf.nn.leaky_relu(x, 0.3),
        x * tf.nn.relu6(x + 3) * (1 / 6),
        x * tf.sigmoid(x),
        tf.clip_by_value(x, -1, 1),
        0.7 - x,
        tf.nn.relu(x * y),
        tf.reduce_mean(x + y, 1),
        tf.reduce_max(x - y, 1),
    ]


def sums(x: tf.Tensor) -> list[tf.Tensor]:
    return [tf.reduce_sum(x, 3), tf.reduce_sum(x, [1, 2], keepdims=True), tf.reduce_sum(tf.nn.relu(x), [1, 2, 3])]


def dead_filters() -> bytes:
    """Biases put some filters far below zero, so they are constant. Padding makes the last of them vary again."""
    biases = np.array([0, -40, 0.2, -40, -40], "f")

    def body(x: tf.Tensor) -> tf.Tensor:
        x = tf.nn.relu(tf.nn.conv2d(x, draw((1, 1, 2, 5), 0.5), 1, "VALID") + biases)
        x = tf.nn.relu(tf.nn.depthwise_conv2d(x, draw((3, 3, 5, 1), 0.3), [1] * 4, "SAME") + [0, 0, 0, 0, 0.8])
        x = tf.nn.relu(tf.nn.conv2d(x, draw((3, 3, 5, 5), 0.3), 1, "SAME") + biases)
        return tf.reshape(tf.nn.avg_pool2d(x, 2, 2, "VALID"), [1, -1]) @ draw((20, 3))

    return from_function([(1, 4, 4, 2)], body, "int8")


def fused_lstm() -> bytes:
    """Keras 3 no longer gives this operator, so it is put together by hand. The limit is low enough to matter."""
    steps, features, width = 6, 2, 3
    model = schema.ModelT()
    graph = schema.SubGraphT()
    model.version, model.subgraphs, model.buffers, graph.tensors = 3, [graph], [schema.BufferT()], []

    def tensor(*shape: int, is_weight: bool = True, is_state: bool = False) -> int:
        entry = schema.TensorT()
        entry.shape, entry.isVariable = shape, is_state
        if is_weight and not is_state:
            entry.buffer = len(model.buffers)
            model.buffers.append(schema.BufferT())
            model.buffers[-1].data = np.frombuffer(draw(shape).tobytes(), np.uint8)
        graph.tensors.append(entry)
        return len(graph.tensors) - 1

    graph.inputs = [tensor(1, steps, features, is_weight=False)]
    graph.outputs = [tensor(1, steps, width, is_weight=False)]
    weights = [tensor(width, inputs) for inputs in (features, width) for _ in range(4)]
    biases = [tensor(width) for _ in range(4)]
    state = [tensor(1, width, is_state=True) for _ in range(2)]
    step = schema.OperatorT()
    step.inputs, step.outputs = [*graph.inputs, *weights, -1, -1, -1, *biases, -1, -1, *state], graph.outputs
    step.builtinOptionsType = schema.BuiltinOptions.UnidirectionalSequenceLSTMOptions
    step.builtinOptions = schema.UnidirectionalSequenceLSTMOptionsT()
    step.builtinOptions.fusedActivationFunction, step.builtinOptions.cellClip = schema.ActivationFunctionType.TANH, 0.5
    graph.operators, model.operatorCodes = [step], [schema.OperatorCodeT()]
    model.operatorCodes[0].deprecatedBuiltinCode = schema.BuiltinOperator.UNIDIRECTIONAL_SEQUENCE_LSTM
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def save(folder: pathlib.Path, model: bytes, spread: float = 1, rows: int = 2) -> None:
    """Rows of bytes are decoded to floats."""
    kinds = tf.lite.experimental.OpResolverType
    # The reference kernel for an int8 SUM does not rescale, and so gives nothing like the sum.
    kernels = kinds.BUILTIN_WITHOUT_DEFAULT_DELEGATES if "sums" in folder.name else kinds.BUILTIN_REF
    runner = tf.lite.Interpreter(model_content=model, experimental_op_resolver_type=kernels)
    runner.allocate_tensors()
    tables: dict[str, list[str]] = {"inputs": [], "outputs": []}

    def record(table: str, ports: list[dict]) -> None:
        row: list[float] = []
        for port in ports:
            scale, zero = port["quantization"]
            row += list((np.float32(scale or 1) * (runner.get_tensor(port["index"]).astype("f") - zero)).flat)
        tables[table].append(",".join(f"{float(number):.9g}" for number in row) + "\n")

    for _ in range(rows):
        runner.reset_all_variables()
        for port in runner.get_input_details():
            scale, zero = port["quantization"]
            x = draw(port["shape"], spread)
            runner.set_tensor(port["index"], np.clip(np.round(x / scale) + zero, -128, 127).astype("b") if scale else x)
        record("inputs", runner.get_input_details())
        runner.invoke()
        record("outputs", runner.get_output_details())
    folder.mkdir(exist_ok=True)
    (folder / "model.tflite").write_bytes(model)
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("".join(lines))


def models() -> Iterator[tuple[str, bytes]]:
    for kind in ("float", "int8"):
        yield f"mobile_{kind}", from_keras((7, 7, 2), mobile(), kind)
        yield f"causal_{kind}", from_keras((10, 2), causal, kind)
    yield "attention_float", from_keras((3, 4), attention, "float")
    yield "moves_float", from_function([(1, 2, 3, 2)], moves, "float")
    yield "functions_int8", from_function([(1, 5, 6), (1, 1, 6)], functions, "int8")
    yield "dead_filters_int8", dead_filters()
    yield "fused_lstm_float", fused_lstm()
    cells = chain(layers.GRU(3, return_sequences=True), layers.LSTM(2, return_sequences=True))
    yield "loops_float", from_keras((4, 2), cells, "float", batch=1)
    lookup = chain(layers.Rescaling(1.5), layers.Embedding(7, 3), layers.Bidirectional(layers.SimpleRNN(2)))
    yield "embedding_float", from_keras((4,), lookup, "float", batch=1)
    yield "sums_int8", from_function([(1, 3, 4, 5)], sums, "int8")


if __name__ == "__main__":
    keras.utils.set_random_seed(1)
    for name, model in models():
        save(pathlib.Path("models") / f"made_{name}", model)
