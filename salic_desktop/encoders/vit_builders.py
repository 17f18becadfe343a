"""DINOv2's and SigLIP's published weights, arranged into transformer graphs."""

from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from salic_desktop.encoders.transformer_graph import Affine, Block, TransformerGraph

LAYERS = 12


class Weights:
    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, framework="np")

    def __getitem__(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(name))

    def affine(self, name: str) -> Affine:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def stacked_attention(self, name: str) -> list[Affine]:
        """The query, key and value of PyTorch's own attention layer."""
        weights, biases = (np.split(self[f"{name}.in_proj_{part}"], 3) for part in ("weight", "bias"))
        return list(zip(weights, biases, strict=True))

    def patch_projection(self, name: str) -> Affine:
        """The patch convolution as a matrix over (row, column, channel) pixels."""
        weight, bias = self.affine(name)
        return weight.transpose(0, 2, 3, 1).reshape(len(weight), -1), bias


def dinov2(path: Path, grid: int) -> bytes:
    """Patches in; the class token, then every patch token, out."""
    weights, graph = Weights(path), TransformerGraph(width=384, heads=6, gelu="none")
    positions = weights["embeddings.position_embeddings"][0]
    trained_grid = positions[1:].T.reshape(1, graph.width, 37, 37)
    resized = graph.op("Resize", trained_grid, "", "", np.array([1, graph.width, grid, grid]), mode="cubic")
    patch_positions = graph.op("Transpose", graph.op("Reshape", resized, np.array([graph.width, -1])))
    projection = weights.patch_projection("embeddings.patch_embeddings.projection")
    patches = graph.op("Add", graph.linear("input", projection), patch_positions)
    tokens = graph.op("Concat", weights["embeddings.cls_token"][0] + positions[:1], patches, axis=0)
    for layer in range(LAYERS):
        tokens = graph.block(tokens, _dinov2_block(weights, f"encoder.layer.{layer}"))
    return graph.serialise(graph.norm(tokens, weights.affine("layernorm")), [grid * grid, projection[0].shape[1]])


def _dinov2_block(weights: Weights, layer: str) -> Block:
    def with_layer_scale(name: str, number: int) -> Affine:
        weight, bias = weights.affine(f"{layer}.{name}")
        scale = weights[f"{layer}.layer_scale{number}.lambda1"]
        return weight * scale[:, None], bias * scale

    query, key, value = (weights.affine(f"{layer}.attention.attention.{part}") for part in ("query", "key", "value"))
    return Block(
        weights.affine(f"{layer}.norm1"),
        query,
        key,
        value,
        with_layer_scale("attention.output.dense", 1),
        weights.affine(f"{layer}.norm2"),
        weights.affine(f"{layer}.mlp.fc1"),
        with_layer_scale("mlp.fc2", 2),
    )


def siglip_pictures(path: Path) -> bytes:
    """For siglip@1. Patches in; the attention-pooled embedding, then every patch token, out."""
    weights, graph = Weights(path), TransformerGraph(width=768, heads=12, gelu="tanh")
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    projection = weights.patch_projection("vision_model.embeddings.patch_embedding")
    tokens = graph.op("Add", graph.linear("input", projection), positions)
    for layer in range(LAYERS):
        tokens = graph.block(tokens, siglip_block(weights, f"vision_model.encoder.layers.{layer}"))
    tokens = graph.norm(tokens, weights.affine("vision_model.post_layernorm"))

    head = "vision_model.head"
    query, key, value = weights.stacked_attention(f"{head}.attention")
    probe = graph.linear(weights[f"{head}.probe"][0], query)
    pooled = graph.attend(probe, graph.int8_linear(tokens, key), graph.int8_linear(tokens, value))
    pooled = graph.linear(pooled, weights.affine(f"{head}.attention.out_proj"))
    norm, expand, contract = (weights.affine(f"{head}.{part}") for part in ("layernorm", "mlp.fc1", "mlp.fc2"))
    pooled = graph.mlp(pooled, norm, expand, contract, graph.linear)
    return graph.serialise(graph.op("Concat", pooled, tokens, axis=0), [len(positions), projection[0].shape[1]])


def siglip_text(path: Path) -> bytes:
    """Padded token ids in; an embedding in the pictures' space out."""
    weights, graph = Weights(path), TransformerGraph(width=768, heads=12, gelu="tanh")
    positions = weights["text_model.embeddings.position_embedding.weight"]
    table = weights["text_model.embeddings.token_embedding.weight"].astype(np.float16)
    tokens = graph.op("Add", graph.op("Cast", graph.op("Gather", table, "input"), to=TensorProto.FLOAT), positions)
    for layer in range(LAYERS):
        tokens = graph.block(tokens, siglip_block(weights, f"text_model.encoder.layers.{layer}"), graph.half_linear)
    last = graph.op("Gather", graph.norm(tokens, weights.affine("text_model.final_layer_norm")), np.array([-1]))
    return graph.serialise(graph.linear(last, weights.affine("text_model.head")), [len(positions)], np.int64)


def siglip_block(weights: Weights, layer: str) -> Block:
    attention = [f"self_attn.{part}_proj" for part in ("q", "k", "v", "out")]
    parts = ["layer_norm1", *attention, "layer_norm2", "mlp.fc1", "mlp.fc2"]
    return Block(*(weights.affine(f"{layer}.{part}") for part in parts))
