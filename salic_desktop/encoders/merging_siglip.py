"""SigLIP's towers as graphs. That for pictures merges alike patches on the way up.

Merging is that of Bolya and others, "Token Merging" (2023), with Ward's cost in place of plain likeness: a pair costs
more the more attention it draws, so a small object keeps its patches while sky and walls lose theirs.
"""

import io
from pathlib import Path

import numpy as np

from salic_desktop.encoders.transformer_graph import Affine, Block, TransformerGraph
from salic_desktop.encoders.vit_builders import LAYERS, Weights, siglip_block
from salic_desktop.region_format import GRID, WIDTH

HEADS = 12
HEAD_WIDTH = WIDTH // HEADS
MERGED = 0, 0, 4, 8, 14, 18, 22, 22, 20, 16, 14, 10  # tokens fewer after each layer's attention


def ints(*values: int) -> np.ndarray:
    return np.array(values, np.int64)


class _Tower:
    def __init__(self, weights: Weights, model: str, projection: Affine | None = None) -> None:
        self.graph, self._weights = TransformerGraph(WIDTH, HEADS, gelu="tanh"), weights
        positions = weights[f"{model}.embeddings.position_embedding.weight"]
        self._op, self._count = self.graph.op, len(positions)
        self._sizes: str | np.ndarray = np.ones((self._count, 1), np.float32)  # the patches that each token stands for
        self._members: str | np.ndarray = np.eye(self._count, dtype=np.float32)  # and which they are
        self._tokens = self._op("Add", self.graph.linear("input", projection) if projection else "input", positions)

    def add_layer(self, block: Block, merged: int) -> None:
        keys, attention = self._attend(block)
        if merged:
            self._merge(merged, keys, attention)
        hidden = self._op("Gelu", self._normed_linear(block.mlp_norm, block.expand), approximate="tanh")
        # A few tokens are far larger here than the rest, so each gets its own scale before they are quantised together.
        scales = self._op("Max", self._op("ReduceMax", hidden, ints(1)), np.array(0.2, np.float32))
        weight, bias = block.contract
        product = self.graph.int8_linear(self._op("Div", hidden, scales), (weight, np.zeros_like(bias)))
        self._tokens = self._op("Add", self._op("Add", self._tokens, self._op("Mul", product, scales)), bias)

    def _normed_linear(self, norm: Affine, affine: Affine) -> str:
        """Half of the norm's gain moves into the weights, which evens out the channels that are quantised."""
        (gain, shift), (weight, bias) = norm, affine
        kept = np.sqrt(np.maximum(np.abs(gain), 1e-12))
        normed = self.graph.norm(self._tokens, (kept, np.zeros_like(shift)))
        return self.graph.int8_linear(normed, (weight * (gain / kept), bias + weight @ shift))

    def _by_size(self, affinity: str) -> str:
        """A merged token draws the attention that its patches would have."""
        if isinstance(self._sizes, str):
            affinity = self._op("Add", affinity, self._op("Reshape", self._op("Log", self._sizes), ints(self._count)))
        return self._op("Softmax", affinity)

    def _attend(self, block: Block) -> tuple[str, str]:
        op, count = self._op, self._count
        query = block.query[0] * HEAD_WIDTH**-0.5, block.query[1] * HEAD_WIDTH**-0.5
        weight, bias = (np.concatenate(parts) for parts in zip(query, block.key, block.value, strict=True))
        joined = op("Reshape", self._normed_linear(block.attention_norm, (weight, bias)), ints(count, 3, HEADS, -1))
        queries, keys, values = self.graph.ops("Split", 3, op("Transpose", joined, perm=[1, 2, 0, 3]), num_outputs=3)
        attention = self._by_size(op("MatMul", queries, op("Transpose", keys, perm=[0, 1, 3, 2])))
        mixed = op("Reshape", op("Transpose", op("MatMul", attention, values), perm=[0, 2, 1, 3]), ints(count, WIDTH))
        self._tokens = op("Add", self._tokens, self.graph.int8_linear(mixed, block.projection))
        return keys, attention

    def _merge(self, merged: int, keys: str, attention: str) -> None:
        """The tokens are dealt into two halves, and the cheapest of the first join their partners in the second."""
        op, count, places = self._op, self._count, np.arange(self._count)
        # While they still lie on the grid, a chequerboard puts neighbours in different halves.
        sides = places % 2 if isinstance(self._sizes, str) else (places // GRID + places % GRID) % 2
        first, second = np.flatnonzero(sides == 0), np.flatnonzero(sides == 1)

        views = self._tokens, op("ReduceMean", keys, ints(0, 1), keepdims=0)
        looks = op("Concat", *(op("LpNormalization", view, axis=1) for view in views), axis=1)
        likeness = op("MatMul", op("Gather", looks, first), op("Transpose", op("Gather", looks, second)))
        drawn = op("MatMul", np.ones((1, HEADS * count), np.float32), op("Reshape", attention, ints(-1, count)))
        lightness = op("Reciprocal", op("Reshape", drawn, ints(count, 1)))
        pair_lightness = op("Add", op("Gather", lightness, first), op("Transpose", op("Gather", lightness, second)))
        costs = op("Div", op("Sub", np.array(len(views), np.float32), likeness), pair_lightness)

        order = self.graph.ops("TopK", 2, op("ReduceMin", costs, ints(1), keepdims=0), ints(len(first)), largest=0)[1]
        leaving, staying = op("Slice", order, ints(0), ints(merged)), op("Slice", order, ints(merged), ints(count))
        partners = op("Gather", op("ArgMin", costs, axis=1), leaving)

        def summed(rows: str | np.ndarray) -> str:
            joining = op("Gather", rows, op("Gather", first, leaving))
            grown = op("ScatterND", op("Gather", rows, second), partners, joining, reduction="add")
            return op("Concat", op("Gather", rows, op("Gather", first, staying)), grown, axis=0)

        totals, self._sizes = summed(op("Mul", self._tokens, self._sizes)), summed(self._sizes)
        self._tokens, self._count = op("Div", totals, self._sizes), count - merged
        self._members = summed(self._members)

    def finish_text(self) -> bytes:
        graph, weights = self.graph, self._weights
        last = graph.norm(self._op("Gather", self._tokens, ints(-1)), weights.affine("text_model.final_layer_norm"))
        return graph.serialise(graph.linear(last, weights.affine("text_model.head")), [self._count, WIDTH])

    def finish_pictures(self, with_regions: bool) -> bytes:
        """The pooling head has one fixed query, so its key and value products need not be made for every token."""
        op, graph, weights, head = self._op, self.graph, self._weights, "vision_model.head"
        tokens = graph.norm(self._tokens, weights.affine("vision_model.post_layernorm"))
        query, key, value = weights.stacked_attention(f"{head}.attention")
        probe = (query[0] @ weights[f"{head}.probe"][0, 0] + query[1]).reshape(HEADS, -1) * HEAD_WIDTH**-0.5
        sought = np.einsum("hd,hdw->hw", probe, key[0].reshape(HEADS, HEAD_WIDTH, WIDTH))
        gathered = op("MatMul", self._by_size(op("MatMul", sought, op("Transpose", tokens))), tokens)
        by_head = value[0].reshape(HEADS, HEAD_WIDTH, WIDTH).transpose(0, 2, 1)
        pooled = op("Reshape", op("MatMul", op("Reshape", gathered, ints(HEADS, 1, WIDTH)), by_head), ints(1, WIDTH))
        out = weights.affine(f"{head}.attention.out_proj")
        pooled = graph.linear(op("Add", pooled, value[1]), out)
        norm, expand, contract = (weights.affine(f"{head}.{part}") for part in ("layernorm", "mlp.fc1", "mlp.fc2"))
        pooled = graph.mlp(pooled, norm, expand, contract, graph.linear)
        if with_regions:  # as if the head had attended to each token alone, which puts it in the text's space
            alone = graph.linear(tokens, (out[0] @ value[0], out[0] @ value[1] + out[1]))
            tokens = op("Concat", alone, self._members, axis=1)
            pooled = op("Concat", pooled, np.zeros((1, GRID * GRID), np.float32), axis=1)
        return graph.serialise(op("Concat", pooled, tokens, axis=0), [GRID * GRID, 3 * 16 * 16])


def _picture_tower(path: Path) -> _Tower:
    weights = Weights(path)
    tower = _Tower(weights, "vision_model", weights.patch_projection("vision_model.embeddings.patch_embedding"))
    for layer, merged in enumerate(MERGED):
        tower.add_layer(siglip_block(weights, f"vision_model.encoder.layers.{layer}"), merged)
    return tower


def merging_pictures(path: Path) -> bytes:
    """Patches in; the attention-pooled embedding, then the tokens that are left, out.

    In their plain mean a small object counts for as much as a wall, which serves classifiers better than their sizes.
    """
    return _picture_tower(path).finish_pictures(with_regions=False)


def pictures_with_regions(path: Path) -> bytes:
    """The same, but each token is in the text's space, and is followed by a 1 for each patch that went into it."""
    return _picture_tower(path).finish_pictures(with_regions=True)


def text(path: Path) -> bytes:
    """Rows of the token table in; an embedding in the pictures' space out."""
    weights = Weights(path)
    tower = _Tower(weights, "text_model")
    for layer in range(LAYERS):
        tower.add_layer(siglip_block(weights, f"text_model.encoder.layers.{layer}"), merged=0)
    return tower.finish_text()


def token_table(path: Path) -> bytes:
    """As a .npy file, in eight bits with a scale for each row."""
    rows = Weights(path)["text_model.embeddings.token_embedding.weight"]
    table = np.empty(len(rows), [("scale", "<f4", (1,)), ("values", np.int8, (WIDTH,))])
    for part, stored in zip(np.array_split(rows, 64), np.array_split(table, 64), strict=True):  # to spare memory
        stored["scale"] = np.maximum(np.abs(part).max(axis=1, keepdims=True), 1e-12) / 127
        stored["values"] = np.round(part / stored["scale"])
    np.save(file := io.BytesIO(), table)
    return file.getvalue()
