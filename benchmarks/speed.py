"""Every speed goal, one benchmark after another. Linux only, with the `benchmarks` extra; about 20 minutes.

    python -m benchmarks.speed DATA

It ends with a verdict on each goal, and fails if one is missed.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tables import MET, MISSED


def run(name: str, arguments: list[object]) -> Iterator[str]:
    """Show a benchmark's output, and give its verdicts."""
    print(f"\n## {name}", flush=True)
    command = [sys.executable, "-u", "-m", f"benchmarks.{name}", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            if line.startswith((MET, MISSED)):
                yield line.rstrip()
    if process.returncode:
        sys.exit(f"benchmarks.{name} failed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of histories")
    parser.add_argument("--sites", type=Path, help="a folder in which to keep the generated sites for the next run")
    options = parser.parse_args()
    data = options.data
    lobsters = data / "lobsters.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        benchmarks: list[list[object]] = [
            ["replay", *sorted(data.glob("*.jsonl.gz"))],
            ["rest", lobsters],
            ["peer", lobsters],
            ["widget", data / "person-2.jsonl.gz"],
            ["importing", "--sizes", 100_000, "--real", data / "community.jsonl.gz", lobsters],
            ["backlog", *sorted(data.glob("person-*.jsonl.gz"))],
            ["interfaces", options.sites or folder],
        ]
        verdicts = [verdict for name, *arguments in benchmarks for verdict in run(str(name), arguments)]
    print("\n## Goals\n", *verdicts, sep="\n")
    sys.exit(any(verdict.startswith(MISSED) for verdict in verdicts))


if __name__ == "__main__":
    main()
