"""Running an ONNX graph."""

import contextlib
import functools
import threading
from pathlib import Path

import numpy as np
import onnxruntime

from salic_desktop.errors import SalicError

# An explicit list, because the installed build may also offer a provider that calls a remote service.
LOCAL_PROVIDERS = ["CUDA", "ROCM", "CoreML", "Dml", "OpenVINO", "CPU"]
_accelerator_turn = threading.Lock()


def providers(available: list[str]) -> list[str]:
    """The accelerators that the installed build offers, best first, and then the CPU."""
    return [name for kind in LOCAL_PROVIDERS if (name := f"{kind}ExecutionProvider") in available]


class Session:
    """Uses one core per call; callers bring their own threads."""

    def __init__(self, graph: Path) -> None:
        onnxruntime.disable_telemetry_events()  # for the Windows builds that ignore ORT_DISABLE_TELEMETRY
        chosen = providers(onnxruntime.get_available_providers())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        # Accelerators' allocators are not safe across threads, and DirectML supports no memory patterns.
        options.enable_mem_pattern = is_cpu = len(chosen) == 1
        self._turn = contextlib.nullcontext() if is_cpu else _accelerator_turn
        try:
            self._session = onnxruntime.InferenceSession(graph, options, chosen)
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise SalicError(f"The model file {graph} cannot be loaded. Delete it, and it is made again.") from error

    def __call__(self, **inputs: np.ndarray) -> np.ndarray:
        with self._turn:
            return np.asarray(self._session.run(None, inputs)[0])


session = functools.lru_cache(maxsize=3)(Session)


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
