"""Both of the bundle's programs start here, and tell themselves apart by name."""

import sys
from pathlib import Path

if Path(sys.executable).stem == "salic":
    from salic_desktop.cli.main import main
else:
    from salic_desktop.gui.app.launch import main

sys.exit(main())
