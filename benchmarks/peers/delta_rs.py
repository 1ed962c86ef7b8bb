"""Has delta-rs print each table's newest commit and lineage property, one JSON line each.

Usage: delta_rs.py FOLDER_OF_TABLES [--without-files]
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deltalake import DeltaTable

# Freshet reads this many tables at once.
THREADS = 16

# Leaving out the list of data files is not its default, but is its fastest way to open a table.
WITHOUT_FILES = "--without-files" in sys.argv


def describe(folder: Path) -> dict[str, object]:
    table = DeltaTable(folder, without_files=WITHOUT_FILES)
    return {
        "name": folder.name,
        "version": table.version(),
        "time": table.history(1)[0]["timestamp"],
        "sources": table.metadata().configuration.get("fabric.source.entities", ""),
    }


if __name__ == "__main__":
    with ThreadPoolExecutor(THREADS) as pool:
        for row in pool.map(describe, sorted(Path(sys.argv[1]).iterdir())):
            print(json.dumps(row))
