#!/usr/bin/env python3
"""Train digits.tflite on the first 1,500 rows of data/digits.csv, and quantise it, with TensorFlow 2.19."""

from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow import keras

HERE = Path(__file__).resolve().parent


def main() -> None:
    keras.utils.set_random_seed(1)
    rows = np.loadtxt(HERE / "../../data/digits.csv", delimiter=",", skiprows=1, dtype=np.float32)[:1500]
    pictures = rows[:, :64].reshape(-1, 8, 8, 1)
    layers = keras.layers
    model = keras.Sequential(
        [
            keras.Input((8, 8, 1), batch_size=1),
            layers.Conv2D(8, 3, padding="same", activation="relu"),
            layers.SeparableConv2D(16, 3, strides=2, padding="same", activation="relu"),
            layers.Flatten(),
            layers.Dense(10, activation="softmax"),
        ]
    )
    model.compile("adam", "sparse_categorical_crossentropy")
    model.fit(pictures, rows[:, 64], batch_size=1, epochs=5, verbose=0)

    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([picture[None]] for picture in pictures[:300])
    converter.inference_input_type = converter.inference_output_type = tf.int8
    (HERE / "digits.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    main()
