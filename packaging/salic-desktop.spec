# Run through build_bundle.py, which prepares the models and the icon.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

prepared = Path(SPECPATH).parent / "build" / "prepared"
analysis = Analysis(
    ["bundle_entry.py"],
    datas=[(prepared / "models", "models"), *collect_data_files("salic_desktop_resources")],
    hiddenimports=["salic_desktop_resources"],
    excludes=["cv2", "tkinter", "pytest", "hf_xet"],
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
)
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=str(prepared / "icon.png"))
    for name, console in (("salic-desktop", False), ("salic", True))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="salic-desktop")
