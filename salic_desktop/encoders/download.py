"""Fetching one file from Hugging Face. This is the only code that reaches the network."""

import errno
from pathlib import Path

from salic_desktop import system
from salic_desktop.errors import SalicError, cause_of
from salic_desktop.facts import Cause, Doing, Fact
from salic_desktop.task import Task

MEGABYTE = 1_000_000
PATIENCE = 30  # seconds without a byte


class DownloadFailed(SalicError):
    """Its fact is the cause."""


def download(repository: str, revision: str, name: str, size: int, target: Path, task: Task) -> None:
    """What has arrived stays in a .part file, from which another try goes on."""
    from huggingface_hub import constants, get_session, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise DownloadFailed(Cause.OFFLINE())
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.part")
    stage, total = Doing.DOWNLOADING(model=repository.partition("/")[2]), max(1, size // MEGABYTE)
    with partial.open("ab") as file:
        task.report(stage, file.tell() // MEGABYTE, total)
        try:
            if file.tell() < size:
                url, rest = hf_hub_url(repository, name, revision=revision), {"Range": f"bytes={file.tell()}-"}
                patience = max(PATIENCE, constants.HF_HUB_DOWNLOAD_TIMEOUT)
                with get_session().stream("GET", url, headers=rest, timeout=patience) as response:
                    if response.is_error:
                        raise DownloadFailed(Cause.REFUSED(code=response.status_code, phrase=response.reason_phrase))
                    if response.status_code != 206:  # it sends the whole file
                        file.seek(file.truncate(0))
                    for chunk in response.iter_bytes(MEGABYTE):
                        file.write(chunk)
                        task.report(stage, min(file.tell() // MEGABYTE, total), total)
        except SalicError:
            raise
        except Exception as error:  # the client's network errors have no common base
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:
                raise
            raise DownloadFailed(_cause(error)) from error
    system.patiently(lambda: partial.replace(target))


def _cause(error: Exception) -> Fact:
    import urllib.request  # slow to load

    has_proxy = {"all", "http", "https"} & set(urllib.request.getproxies())
    failure = Cause.PROXY_FAILED if has_proxy else Cause.CONNECTION_FAILED
    return failure(cause=cause_of(error))
