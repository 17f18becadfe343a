"""Check an installed copy from outside the checkout: the self-test, and the job from a folder to written tags.

python packaging/check_install.py FOLDER_OF_PROGRAMS [--offline]

With --offline there is no PATH, no models folder and no download, as on a bundle's first start.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

DEMO = Path(__file__).resolve().parents[1] / "resources" / "demo.zip"
KEPT_OFFLINE = "DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "TMP"


def check(programs: Path, scratch: Path, offline: bool) -> None:
    environment = {**os.environ, "SALIC_HOME": str(scratch / "own")}
    if offline:
        environment = {name: os.environ[name] for name in KEPT_OFFLINE if name in os.environ}
        environment |= {"PATH": "", "HOME": str(scratch), "USERPROFILE": str(scratch), "HF_HUB_OFFLINE": "1"}

    def run(program: str, *arguments: str) -> str:
        return subprocess.check_output([programs / program, *arguments], cwd=scratch, env=environment, text=True)

    with zipfile.ZipFile(DEMO) as demo:
        demo.extractall(scratch, ["tags.csv", *(f"pictures/clip-{number:03}.jpg" for number in range(1, 31))])
    answers = "".join(f"clip-{number:03}.jpg,{number % 2}\n" for number in range(1, 9))
    (scratch / "answers.csv").write_text(f"file,label\n{answers}")
    run("salic-desktop", "--self-test")
    run("salic", "import", "new.salic", "pictures", "--tags", "tags.csv")
    run("salic", "label", "new.salic", "odd", "answers.csv")
    suggestions = list(
        map(json.loads, run("salic", "suggest", "new.salic", "odd", "--count", "5", "--json").splitlines())
    )
    if len(suggestions) != 5:
        sys.exit(f"Expected five suggestions: {suggestions}")
    run("salic", "write-tags", "new.salic", "--yes")
    if b">odd<" not in (scratch / "pictures" / "clip-001.jpg.xmp").read_bytes():
        sys.exit("The sidecar lacks its keyword.")
    run("salic", "export", "report", "new.salic", "report.html")
    print(f"{programs} works.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]).resolve(), Path(folder), "--offline" in sys.argv)
