"""The published models: where they are kept, and fetching each once."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError
from salic_desktop.places import own_folder
from salic_desktop.task import Task

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class ModelFile:
    repository: str
    revision: str
    name: str
    size: int
    sha256: str

    @property
    def model(self) -> str:
        return self.repository.partition("/")[2]


_DINOV2 = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"
_MINILM = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_SIGLIP = "google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"

DINOV2_WEIGHTS = ModelFile(
    *_DINOV2, "model.safetensors", 88249960, "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
)
MINILM_GRAPH = ModelFile(
    *_MINILM, "onnx/model_quantized.onnx", 22972370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
)
MINILM_TOKENIZER = ModelFile(
    *_MINILM, "tokenizer.json", 711661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
)
SIGLIP_WEIGHTS = ModelFile(
    *_SIGLIP, "model.safetensors", 812672320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
)
SIGLIP_TOKENIZER = ModelFile(
    *_SIGLIP, "tokenizer.json", 2399357, "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920"
)


class ModelMissing(SalicError):
    """A model is not on this machine, and could not or may not be fetched."""


@dataclass(frozen=True)
class ModelFolder:
    """A folder with one subfolder per model, laid out as on Hugging Face."""

    path: Path
    may_download: bool = True
    bundled: Path | None = None  # looked in first, and never written to

    @property
    def _places(self) -> list[Path]:
        return [self.bundled, self.path] if self.bundled else [self.path]

    def obtain(self, file: ModelFile, task: Task) -> Path:
        """The file's path, after checking its content and fetching it if need be."""
        for folder in self._places:
            if _is_whole(path := folder / file.model / file.name, file):
                return path
        state = "is incomplete or damaged" if path.exists() else "is not"
        advice = (
            f"The model {file.repository} ({file.name}) {state} in {self.path}, and could not be downloaded. "
            "Connect to the internet once, or run `salic models fetch FOLDER` on a connected machine, "
            "copy the folder here, and choose it in Settings or with SALIC_MODELS."
        )
        if not self.may_download:
            raise ModelMissing(advice)
        try:
            self._download(file, task, again=path.exists())
        except SalicError:
            raise
        except Exception as error:  # the hub's client has no common base for its network errors
            if isinstance(error, OSError) and error.filename:
                raise
            raise ModelMissing(advice) from error
        if not _is_whole(path, file):
            path.unlink()
            raise ModelMissing(f"The download of {file.repository} was incomplete or damaged. Try again.")
        return path

    def graph(self, source: ModelFile, name: str, build: Callable[[Path], bytes], task: Task) -> Path:
        """An ONNX graph made from `source`: the one that came with the folder, or one built once and cached."""
        cached = own_folder("cache") / "graphs" / source.model / name
        for path in *(folder / source.model / name for folder in self._places), cached:
            if path.exists():
                return path
        weights = self.obtain(source, task)
        task.report(f"Preparing {source.model}")
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.with_suffix(".lock")):  # two imports may start at once
            write_atomically(cached, build(weights))
        return cached

    def _download(self, file: ModelFile, task: Task, again: bool) -> None:
        from huggingface_hub import constants, hf_hub_download
        from tqdm import tqdm

        constants.HF_HUB_DISABLE_TELEMETRY = True  # or the client describes this machine to the hub
        constants.HF_HUB_DISABLE_XET = True  # plain HTTP reports progress on this thread, and so can be cancelled

        stage, megabytes = f"Downloading {file.model} (MB)", max(1, file.size // MEGABYTE)

        class Reporter(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(initial=options.get("initial", 0), file=io.StringIO(), disable=False)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                task.report(stage, min(int(self.n) // MEGABYTE, megabytes), megabytes)

        task.report(stage, 0, megabytes)
        hf_hub_download(
            file.repository,
            file.name,
            revision=file.revision,
            local_dir=self.path / file.model,
            force_download=again,
            token=False,
            tqdm_class=Reporter,
        )


def _is_whole(path: Path, file: ModelFile) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
