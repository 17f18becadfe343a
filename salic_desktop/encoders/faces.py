"""Finding faces with YuNet, and giving each a vector with SFace. The conventions are those of OpenCV's objdetect."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from PIL import Image

from salic_desktop.encoders.model_files import SFACE, YUNET, ModelFolder
from salic_desktop.encoders.runtime import Session, unit
from salic_desktop.face_format import FACE
from salic_desktop.task import Task

SEARCHED_SIDE, STRIDES = 640, (8, 16, 32)
SURE_ENOUGH = 0.7  # a lower score finds a few more hidden faces, and many more wheels and plates
SAME_FACE = 0.3  # the overlap from which two boxes are one face
NARROWEST = 12  # pixels in the searched picture
MOST_FACES = 30  # the largest; the rest of a crowd is nobody's subject
READ_SIDE, CLOSER_SIDE = 960, 1920  # a camera's JPEG decodes quickest at a quarter of its size
SHARP_ENOUGH = 40  # pixels across a face, below which the original is worth a closer look
ALIGNED_SIDE = 112
# Where SFace expects the eyes, the tip of the nose and the corners of the mouth, as x + iy.
LANDMARKS = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)


class FaceFinder:
    def __init__(self, models: ModelFolder, task: Task) -> None:
        self._detector = Session(_for_any_size(models.obtain(YUNET, task)))
        self._recogniser = Session(_with_fixed_weights(models.obtain(SFACE, task)))

    def __call__(self, picture: Image.Image, closer: Callable[[], Image.Image | None] = lambda: None) -> np.ndarray:
        """The largest first. `closer` gives the picture with more pixels."""
        boxes, landmarks = self._detect(picture)
        widths = boxes[:, 2] - boxes[:, 0]
        if (widths * picture.width < SHARP_ENOUGH).any() and max(picture.size) >= READ_SIDE:
            picture = closer() or picture
        faces = np.zeros(len(boxes), FACE)
        faces["box"], faces["pixels"] = boxes.clip(0, 1), widths * picture.width
        for place, points in enumerate(landmarks):
            pixels = np.asarray(_aligned(picture, points @ [picture.width, picture.height * 1j]), np.float32)
            faces["vector"][place] = unit(self._recogniser(data=pixels.transpose(2, 0, 1)[None])[0])
        return faces

    def _detect(self, picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        """Boxes and landmarks, in shares of the picture."""
        scale = min(1, SEARCHED_SIDE / max(picture.size))
        width, height = (max(1, round(side * scale)) for side in picture.size)
        padded = np.zeros((1, 3, height + -height % STRIDES[-1], width + -width % STRIDES[-1]), np.float32)
        small = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR))
        padded[0, :, :height, :width] = small.transpose(2, 0, 1)[::-1]  # it was trained on BGR
        outputs = self._detector.outputs(input=padded)
        found = [_decoded(outputs, stride, padded.shape[3] // stride) for stride in STRIDES]
        scores, boxes, landmarks = map(np.concatenate, zip(*found, strict=True))
        widths, kept = boxes[:, 2] - boxes[:, 0], _distinct(boxes, scores)
        kept = kept[widths[kept] >= NARROWEST]
        kept = kept[np.argsort(-widths[kept], kind="stable")[:MOST_FACES]]
        return boxes[kept] / [width, height, width, height], landmarks[kept] / [width, height]


def _decoded(outputs: dict[str, np.ndarray], stride: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scores, boxes and landmarks. The network gives each as an offset from a cell of its grid."""
    is_face, is_object, shapes, points = (outputs[f"{name}_{stride}"][0] for name in ("cls", "obj", "bbox", "kps"))
    scores = np.sqrt(is_face.clip(0, 1) * is_object.clip(0, 1))[:, 0]
    cells = np.flatnonzero(scores >= SURE_ENOUGH)
    corners = np.column_stack([cells % columns, cells // columns])
    middles, sizes = (corners + shapes[cells, :2]) * stride, np.exp(shapes[cells, 2:]) * stride
    landmarks = (corners[:, None] + points[cells].reshape(-1, len(LANDMARKS), 2)) * stride
    return scores[cells], np.hstack([middles - sizes / 2, middles + sizes / 2]), landmarks


def _distinct(boxes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The surest of each set of boxes that overlap."""
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    left, kept = np.argsort(-scores, kind="stable"), []
    while len(left):
        kept.append(best := left[0])
        sides = np.minimum(boxes[left, 2:], boxes[best, 2:]) - np.maximum(boxes[left, :2], boxes[best, :2])
        shared = sides.clip(0).prod(axis=1)
        left = left[shared < SAME_FACE * (areas[left] + areas[best] - shared)]
    return np.array(kept, int)


def _aligned(picture: Image.Image, points: np.ndarray) -> Image.Image:
    """Turned, scaled and moved so that the landmarks lie as near as they can to where SFace expects them."""
    centred = points - points.mean()
    turn = np.vdot(centred, centred) / np.vdot(centred, LANDMARKS - LANDMARKS.mean())
    origin = points.mean() - turn * LANDMARKS.mean()
    # An affine transform does not smooth as it shrinks, so a large face is drawn larger and then reduced.
    factor = max(1, int(abs(turn)))
    step = turn / factor
    matrix = step.real, -step.imag, origin.real, step.imag, step.real, origin.imag
    size = ALIGNED_SIDE * factor, ALIGNED_SIDE * factor
    return picture.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR).reduce(factor)


def _for_any_size(path: Path) -> bytes:
    """The file fixes a square, a quarter of which would be padding."""
    model = onnx.load(path)
    height, width = model.graph.input[0].type.tensor_type.shape.dim[2:]
    height.dim_param, width.dim_param = "height", "width"
    for output in model.graph.output:
        output.type.tensor_type.shape.dim[1].dim_param = f"cells of {output.name}"
    model.graph.ClearField("value_info")
    return bytes(model.SerializeToString())


def _with_fixed_weights(path: Path) -> bytes:
    """The file lists its weights as inputs, which ONNX Runtime refuses, and would unpack them for every face."""
    from onnx.reference import ReferenceEvaluator

    model = onnx.load(path)
    graph = model.graph
    weights = {one.name: onnx.numpy_helper.to_array(one) for one in graph.initializer}
    steps = []
    for node in graph.node:
        if node.op_type in ("DequantizeLinear", "Reshape") and all(name in weights for name in node.input):
            inputs = {name: weights[name] for name in node.input}
            weights[node.output[0]] = np.asarray(next(iter(ReferenceEvaluator(node).run(None, inputs))))
        else:
            steps.append(node)
    used = {name for node in steps for name in node.input}
    fixed = [onnx.numpy_helper.from_array(values, name) for name, values in weights.items() if name in used]
    graph = onnx.helper.make_graph(steps, graph.name, graph.input[:1], graph.output, fixed)
    return bytes(onnx.helper.make_model(graph, opset_imports=model.opset_import, ir_version=10).SerializeToString())
