"""Running an ONNX graph."""

import functools
from pathlib import Path

import numpy as np
import onnxruntime

from salic_desktop.errors import SalicError

# An explicit list, because the installed build may also offer a provider that calls a remote service.
LOCAL_PROVIDERS = ["CUDA", "ROCM", "CoreML", "Dml", "OpenVINO", "CPU"]


def providers(available: list[str]) -> list[str]:
    """The accelerators that the installed build offers, best first, and then the CPU."""
    return [name for kind in LOCAL_PROVIDERS if (name := f"{kind}ExecutionProvider") in available]


@functools.lru_cache(maxsize=3)
def session(graph: Path) -> onnxruntime.InferenceSession:
    """A session that uses one core per call; callers bring their own threads."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(graph, options, providers(onnxruntime.get_available_providers()))
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise SalicError(f"The model file {graph} is damaged. Delete it, and it will be made again.") from error


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
