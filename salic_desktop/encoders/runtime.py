"""Running an ONNX graph."""

import functools
from pathlib import Path

import numpy as np
import onnxruntime

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem

# Accelerators such as CoreML cannot run the int8 products, and would cut the graph into dozens of parts.
# Naming the CPU also keeps out a provider that calls a remote service.
PROVIDERS = ["CPUExecutionProvider"]


class Session:
    """Uses one core per call; callers bring their own threads."""

    def __init__(self, graph: Path | bytes) -> None:
        onnxruntime.disable_telemetry_events()  # for the Windows builds that ignore ORT_DISABLE_TELEMETRY
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(graph, options, PROVIDERS)
        except Exception as error:  # ONNX Runtime's errors have no common base
            if isinstance(graph, bytes):
                raise
            raise SalicError(Problem.MODEL_UNLOADABLE(graph=graph)) from error

    def __call__(self, **inputs: np.ndarray) -> np.ndarray:
        return np.asarray(self._session.run(None, inputs)[0])

    def outputs(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        names = [output.name for output in self._session.get_outputs()]
        return dict(zip(names, map(np.asarray, self._session.run(names, inputs)), strict=True))


session = functools.lru_cache(maxsize=3)(Session)


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
