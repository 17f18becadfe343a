"""Pictures and words to vectors; fetching and building the models that do it."""

import os

# ONNX Runtime's official builds report to Microsoft from native code. Only this, set before it loads, stops all of it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
