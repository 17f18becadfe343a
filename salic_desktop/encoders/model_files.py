"""The published models: where they are kept, and fetching each once."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from salic_desktop.atomic import write_atomically
from salic_desktop.encoders.download import MEGABYTE, DownloadFailed, download
from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Note, Problem, together
from salic_desktop.places import own_folder
from salic_desktop.task import Task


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
_SIGLIP2 = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"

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
SIGLIP2_WEIGHTS = ModelFile(
    *_SIGLIP2, "model.safetensors", 1500800904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
)
SIGLIP2_TOKENIZER = ModelFile(
    *_SIGLIP2, "tokenizer.model", 4241003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
)
YUNET = ModelFile(
    "opencv/face_detection_yunet",
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    "face_detection_yunet_2023mar.onnx",
    232589,
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)
SFACE = ModelFile(
    "opencv/face_recognition_sface",
    "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10667852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
FACE_MODELS = YUNET, SFACE
TEXT_GRAPH = "text-1.onnx"


def picture_graph(version: int) -> str:
    return f"pictures-{version}.onnx"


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
        state = Problem.MODEL_DAMAGED if path.exists() else Problem.MODEL_ABSENT
        absent = state(model=file.repository, folder=self.path)
        if not self.may_download:
            raise ModelMissing(together(absent, Note.RESCAN_FETCHES_IT()))
        try:
            with _one_at_a_time(file.sha256):
                if not _is_whole(path, file):
                    download(file.repository, file.revision, file.name, file.size, path, task)
        except DownloadFailed as error:
            raise ModelMissing(together(absent, Problem.DOWNLOAD_FAILED(cause=error.fact))) from error
        if not _is_whole(path, file):
            path.unlink()
            raise ModelMissing(Problem.DOWNLOAD_DAMAGED(repository=file.repository))
        return path

    def _graph_folders(self, source: ModelFile) -> list[Path]:
        return [place / source.model for place in (*self._places, own_folder("cache") / "graphs")]

    def built(self, source: ModelFile, name: str) -> Path | None:
        return next((path for folder in self._graph_folders(source) if (path := folder / name).exists()), None)

    def all_built(self, source: ModelFile) -> list[Path]:
        folders = self._graph_folders(source)
        return [path for folder in folders for kind in ("*.onnx", "*.npy") for path in folder.glob(kind)]

    def megabytes_to_fetch(self, source: ModelFile, graphs: Iterable[str] = ()) -> int:
        is_here = any((folder / source.model / source.name).exists() for folder in self._places)
        is_built = all(built := [self.built(source, name) for name in graphs]) and bool(built)
        return 0 if is_here or is_built else round(source.size / MEGABYTE)

    def graphs(self, source: ModelFile, builders: Mapping[str, Callable[[Path], bytes]], task: Task) -> list[Path]:
        """ONNX graphs made from `source`, once. The weights are far larger, so those that the app fetched then go."""
        if not all(self.built(source, name) for name in builders):
            with _one_at_a_time(source.model):
                self._build(source, builders, task)
        return [path for name in builders if (path := self.built(source, name))]

    def _build(self, source: ModelFile, builders: Mapping[str, Callable[[Path], bytes]], task: Task) -> None:
        if not (missing := [name for name in builders if not self.built(source, name)]):
            return  # another import has just made them
        kept = self.path / source.model
        is_ours = not (kept / source.name).exists() or self.path == own_folder("data") / "models"
        weights = self.obtain(source, task)
        folder = kept if os.access(kept, os.W_OK) else own_folder("cache") / "graphs" / source.model
        folder.mkdir(parents=True, exist_ok=True)
        for name in missing:
            task.report(Doing.PREPARING_MODEL(model=source.model))
            write_atomically(folder / name, builders[name](weights))
        if is_ours and weights.parent == folder:
            for cached in (own_folder("cache") / "graphs" / source.model).glob("*"):  # a cache may be emptied
                shutil.move(cached, folder / cached.name)
            weights.unlink()


def _one_at_a_time(name: str) -> FileLock:
    """Two imports may start at once."""
    (folder := own_folder("cache") / "locks").mkdir(parents=True, exist_ok=True)
    return FileLock(folder / name)


def _is_whole(path: Path, file: ModelFile) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
