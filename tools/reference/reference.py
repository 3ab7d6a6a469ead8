"""Runs the embedding model as others do, with Hugging Face's tokenizers and ONNX Runtime.

usage: reference.py vectors FOLDER TEXTS   prints the token ids and the vector of each line, as JSON
       reference.py speed FOLDER           prints tokens a second, for the shapes of BenchmarkEmbed

FOLDER has the published model.safetensors and tokenizer.json.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

WIDTH, HEADS, LAYERS = 384, 12, 12


class Graph:
    """Builds the model's graph, of which none is published with its weights' revision."""

    def __init__(self, folder: Path) -> None:
        self.weights = load_file(folder / "model.safetensors")
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, value: NDArray[np.generic]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(value, name))
        return name

    def op(self, kind: str, *inputs: str, **attributes: float | list[int]) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(kind, inputs, [name], **attributes))
        return name

    def dense(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.constant(self.weights[name + ".weight"].T.copy()))
        return self.op("Add", product, self.constant(self.weights[name + ".bias"]))

    def add_and_normalize(self, x: str, change: str, name: str) -> str:
        scale, shift = (self.constant(self.weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        return self.op("LayerNormalization", self.op("Add", x, change), scale, shift, epsilon=1e-12)

    def heads(self, x: str, name: str, order: list[int]) -> str:
        shape = self.constant(np.array([0, 0, HEADS, WIDTH // HEADS]))
        return self.op("Transpose", self.op("Reshape", self.dense(x, name), shape), perm=order)

    def attention(self, x: str, name: str) -> str:
        queries = self.heads(x, name + ".query", [0, 2, 1, 3])
        keys = self.heads(x, name + ".key", [0, 2, 3, 1])
        values = self.heads(x, name + ".value", [0, 2, 1, 3])
        scale = self.constant(np.array((WIDTH // HEADS) ** -0.5, np.float32))
        shares = self.op("Softmax", self.op("Mul", self.op("MatMul", queries, keys), scale))
        attended = self.op("Transpose", self.op("MatMul", shares, values), perm=[0, 2, 1, 3])
        return self.op("Reshape", attended, self.constant(np.array([0, 0, WIDTH])))

    def layer(self, x: str, name: str) -> str:
        attended = self.dense(self.attention(x, name + "attention.self"), name + "attention.output.dense")
        x = self.add_and_normalize(x, attended, name + "attention.output")
        inner = self.op("Gelu", self.dense(x, name + "intermediate.dense"))
        return self.add_and_normalize(x, self.dense(inner, name + "output.dense"), name + "output")

    def session(self) -> onnxruntime.InferenceSession:
        segment = self.weights["embeddings.token_type_embeddings.weight"][0]
        positions = self.constant(self.weights["embeddings.position_embeddings.weight"] + segment)
        tokens = self.constant(self.weights["embeddings.word_embeddings.weight"])
        x = self.add_and_normalize(self.op("Gather", tokens, "ids"), self.op("Gather", positions, "at"), "embeddings")
        for i in range(LAYERS):
            x = self.layer(x, f"encoder.layer.{i}.")
        tensor = onnx.helper.make_tensor_value_info
        inputs = [tensor(name, onnx.TensorProto.INT64, ["texts", "tokens"]) for name in ("ids", "at")]
        outputs = [tensor(x, onnx.TensorProto.FLOAT, ["texts", "tokens", WIDTH])]
        graph = onnx.helper.make_graph(self.nodes, "bert", inputs, outputs, self.constants)
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 20)], ir_version=9)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = os.cpu_count()
        return onnxruntime.InferenceSession(model.SerializeToString(), options)


def embed(session: onnxruntime.InferenceSession, ids: NDArray[np.int64]) -> NDArray[np.float32]:
    return session.run(None, {"ids": ids, "at": np.indices(ids.shape)[1]})[0].mean(axis=1)


def print_vectors(folder: Path, texts: Path) -> None:
    session = Graph(folder).session()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    for text in texts.read_text("utf-8").split("\n"):
        ids = tokenizer.encode(text).ids
        print(json.dumps({"text": text, "tokens": ids, "vector": embed(session, np.array([ids]))[0].tolist()}))


def print_speed(folder: Path) -> None:
    session = Graph(folder).session()
    for name, texts, length in (("question", 1, 24), ("words", 192, 5), ("gists", 16, 64)):
        ids = np.random.default_rng(1).integers(5, 250_000, (texts, length))
        embed(session, ids)
        start, tokens = time.perf_counter(), 0
        while time.perf_counter() - start < 3:
            tokens += ids.size
            embed(session, ids)
        print(f"{name}: {tokens / (time.perf_counter() - start):.0f} tokens/s")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["vectors", folder, texts]:
            print_vectors(Path(folder), Path(texts))
        case ["speed", folder]:
            print_speed(Path(folder))
        case _:
            sys.exit(__doc__)
