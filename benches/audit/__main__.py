import sys
from pathlib import Path

import typer

if __name__ == "__main__":
    # Running a folder puts the folder itself on the path, and the package needs its parent.
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from audit.cli import main

    typer.run(main)
