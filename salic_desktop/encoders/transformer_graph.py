"""Building a pre-norm transformer as an int8 ONNX graph, so that users need no PyTorch."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import TensorProto, checker, helper, numpy_helper

Affine = tuple[np.ndarray, np.ndarray]  # a weight and its bias, as PyTorch stores them
Linear = Callable[[str, Affine], str]

# Without VNNI, ONNX Runtime sums pairs of uint8 x int8 products in 16 bits. Seven-bit weights cannot
# saturate that sum, so every CPU gives nearly the same vectors.
WEIGHT_LIMIT = 63
NORM_EPSILON = 1e-6


@dataclass(frozen=True)
class Block:
    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    projection: Affine
    mlp_norm: Affine
    expand: Affine
    contract: Affine


class TransformerGraph:
    """Tensors are named by strings, and tokens are a (count, width) matrix: one input per call."""

    def __init__(self, width: int, heads: int, gelu: str) -> None:
        self.width, self.heads, self.gelu = width, heads, gelu
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = (f"t{number}" for number in itertools.count())

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, outputs: int, *inputs: str | np.ndarray, **attributes: Any) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        results = [next(self._names) for _ in range(outputs)]
        self._nodes.append(helper.make_node(kind, names, results, **attributes))
        return results

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), next(self._names)))
        return str(self._constants[-1].name)

    def norm(self, tokens: str, affine: Affine) -> str:
        return self.op("LayerNormalization", tokens, *affine, epsilon=NORM_EPSILON)

    def linear(self, tokens: str | np.ndarray, affine: Affine) -> str:
        return self.op("Add", self.op("MatMul", tokens, affine[0].T), affine[1])

    def half_linear(self, tokens: str, affine: Affine) -> str:
        """Exact but for its weights, which are stored in 16 bits."""
        weight = self.op("Cast", affine[0].T.astype(np.float16), to=TensorProto.FLOAT)
        return self.op("Add", self.op("MatMul", tokens, weight), affine[1])

    def int8_linear(self, tokens: str, affine: Affine) -> str:
        weight, bias = affine
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_LIMIT
        rounded = np.round(weight / scale[:, None]).astype(np.int8).T
        quantised, token_scale, zero = self.ops("DynamicQuantizeLinear", 3, tokens)
        product = self.op("MatMulInteger", quantised, rounded, zero, np.zeros(len(scale), np.int8))
        scaled = self.op("Mul", self.op("Cast", product, to=TensorProto.FLOAT), self.op("Mul", token_scale, scale))
        return self.op("Add", scaled, bias)

    def attend(self, query: str, key: str, value: str) -> str:
        size = self.width // self.heads

        def by_head(tokens: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", tokens, np.array([-1, self.heads, size])), perm=order)

        affinity = self.op("MatMul", by_head(query, [1, 0, 2]), by_head(key, [1, 2, 0]))
        weights = self.op("Softmax", self.op("Mul", affinity, np.array([size**-0.5], np.float32)))
        mixed = self.op("Transpose", self.op("MatMul", weights, by_head(value, [1, 0, 2])), perm=[1, 0, 2])
        return self.op("Reshape", mixed, np.array([-1, self.width]))

    def mlp(self, tokens: str, norm: Affine, expand: Affine, contract: Affine, linear: Linear | None = None) -> str:
        linear = linear or self.int8_linear
        hidden = self.op("Gelu", linear(self.norm(tokens, norm), expand), approximate=self.gelu)
        return self.op("Add", tokens, linear(hidden, contract))

    def block(self, tokens: str, block: Block, mlp_linear: Linear | None = None) -> str:
        normed = self.norm(tokens, block.attention_norm)
        attended = self.attend(*(self.int8_linear(normed, part) for part in (block.query, block.key, block.value)))
        tokens = self.op("Add", tokens, self.int8_linear(attended, block.projection))
        return self.mlp(tokens, block.mlp_norm, block.expand, block.contract, mlp_linear)

    def serialise(self, output: str, input_shape: list[int], input_type: type = np.float32) -> bytes:
        """The finished model, whose one input is named "input"."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(input_type))
        graph = helper.make_graph(
            self._nodes,
            "transformer",
            [helper.make_tensor_value_info("input", element, input_shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [None, None])],
            self._constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        checker.check_model(model)
        return bytes(model.SerializeToString())
