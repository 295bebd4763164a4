"""Every speed figure, one benchmark after another. Linux only, with the `benchmarks` extra; about half an hour.

python -m benchmarks.speed DATA
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of histories")
    data = parser.parse_args().data
    lobsters = data / "lobsters.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        benchmarks: list[list[object]] = [
            ["replay", *sorted(data.glob("*.jsonl.gz"))],
            ["rest", lobsters],
            ["peer", lobsters],
            ["widget", data / "person-2.jsonl.gz"],
            ["bookmark_pages"],
            ["importing"],
            ["scale", folder, "--sizes", 5000, 500_000],
        ]
        for name, *arguments in benchmarks:
            print(f"\n## {name}", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)], check=True)


if __name__ == "__main__":
    main()
