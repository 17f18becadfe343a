"""Print the photos per second of a full decode and `transformers` at 224 px: DINOv2-small, or SigLIP if named."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

if __name__ == "__main__":
    if "siglip" in sys.argv[2:]:
        model, count = AutoModel.from_pretrained("google/siglip2-base-patch16-224").vision_model, 32
    else:
        model, count = AutoModel.from_pretrained("facebook/dinov2-small"), 64
    paths = sorted(Path(sys.argv[1]).iterdir())[:count]
    started = time.perf_counter()
    with torch.inference_mode():
        for start in range(0, len(paths), 8):
            pixels = [
                np.asarray(Image.open(path).convert("RGB").resize((224, 224))) for path in paths[start : start + 8]
            ]
            model(torch.tensor(np.array(pixels) / 255, dtype=torch.float32).permute(0, 3, 1, 2))
    print(len(paths) / (time.perf_counter() - started))
