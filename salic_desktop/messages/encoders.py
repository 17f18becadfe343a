"""About the encoders, and what an import would cost with each."""

from salic_desktop.encoders.registry import Encoder
from salic_desktop.wording import duration, tr
from salic_desktop.workflows.ingest.estimating import Cost


def summary(encoder: Encoder) -> str:
    return {
        "siglip@3": tr("Best (SigLIP 2): finds small things, and understands names and descriptions in any language"),
        "dinov2@1": tr("Light (DINOv2): quicker, and needs more answers"),
        "fisher@1": tr("Fisher vectors: the paper's hand-made features, far less accurate"),
        "fisher-256@1": tr("Fisher vectors at the paper's size: 655 kB a photo"),
        "siglip@2": tr("SigLIP, the earlier Best: whole pictures only, and English"),
        "siglip@1": tr("SigLIP, first version: the same, but slower"),
    }[encoder.id]


def about_cost(cost: Cost) -> str:
    time = duration(cost.seconds)
    if not cost.megabytes:
        return tr("Nothing to download, and {time} on this machine", time=time)
    return tr("{size:,} MB to download once, and {time} on this machine", size=cost.megabytes, time=time)
