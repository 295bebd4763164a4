"""Import, retrain and serve generated sites of 100,000 and 1,000,000 posts. Linux only; SQLite; about 15 minutes.

Each step has a process of its own and leaves its figures in the folder, so steps can be run one at a time.
"""

import argparse
import json
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from django.core.management import call_command

from benchmarks.deployment import EXTRAS, Deployment, Visitor
from benchmarks.generated import HOARDER, open_site, posts, write_posts
from benchmarks.tables import at_most, print_table

Figures = dict[str, float]
SWEEPS = 20  # the samplers read a capped number of tokens, so more sweeps would only flatter the ratio
GROWTH = {"import, CPU s": 12, "retraining, CPU s": 12, "suggest, median ms": 1.5}
LIMITS = {"retraining, peak MB": 4000, "suggest for the hoarder ÷ the usual": 3, "web process, private MB": 150}


def generate(folder: Path, size: int) -> Figures:
    write_posts(folder, size)
    return {}


@contextmanager
def measuring(name: str) -> Iterator[Figures]:
    figures: Figures = {}
    cpu = time.process_time()
    yield figures
    figures[f"{name}, CPU s"] = time.process_time() - cpu
    figures[f"{name}, peak MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def load(folder: Path, size: int) -> Figures:
    from tagsuggest.models import Post, Resource, Tag

    call_command("migrate", verbosity=0)
    with measuring("import") as figures:
        call_command("tagsuggest_import", str(folder / "posts.jsonl"), public=True, verbosity=0)
    return {f"{model._meta.verbose_name_plural}": model.objects.count() for model in (Post, Tag, Resource)} | figures


def retrain(folder: Path, size: int) -> Figures:
    import tagsuggest
    from tagsuggest.models import Change, Part

    with measuring("retraining") as figures:
        call_command("tagsuggest_retrain", sweeps=SWEEPS)
    cpu = time.process_time()
    tagsuggest.retrain(sweeps=SWEEPS)
    return figures | {
        "retraining with nothing changed, CPU s": time.process_time() - cpu,
        "stored models, MB": sum(Part.objects.values_list("size", flat=True)) / 1e6,
        "rows left in the change log": Change.objects.count(),
    }


def suggest(folder: Path, size: int) -> Figures:
    from django.contrib.auth.models import User

    import tagsuggest

    def milliseconds(user: User, post: dict[str, Any]) -> float:
        cpu = time.process_time()
        tagsuggest.suggest(user, url=post["url"], title=post["title"], description=post["description"])
        return (time.process_time() - cpu) * 1000

    users = {user.username: user for user in User.objects.all()}
    asked = [post for post in islice(posts(size, seed=1), 1500) if post["user"] in users.keys() - {HOARDER}]
    figures = {"a process's first suggestion, ms": milliseconds(users[asked[0]["user"]], asked[0])}
    figures["the hoarder's first suggestion, ms"] = milliseconds(users[HOARDER], asked[0])
    hoarded = [milliseconds(users[HOARDER], post) for post in asked]
    cold, warm = [], []
    for post, other in zip(asked, reversed(asked), strict=True):
        cold.append(milliseconds(users[post["user"]], other))
        warm.append(milliseconds(users[post["user"]], post))
    return figures | {
        "suggest, median ms": median(warm),
        "suggest, 99th percentile ms": quantiles(warm, n=100)[98],
        "suggest with the user's index still to build, median ms": median(cold),
        "suggest for the hoarder, median ms": median(hoarded),
        "suggest for the hoarder ÷ the usual": median(hoarded) / median(warm),
    }


def serve(folder: Path, size: int) -> Figures:
    """A gunicorn worker answers a thousand visits that ask, complete and save."""
    from django.contrib.auth.models import User

    with Deployment(folder, TAGSUGGEST={}, NOT_INSTALLED=EXTRAS) as site:
        server, port = site.gunicorn("--timeout=120")
        for number, post in enumerate(islice(posts(size, seed=2), 1000)):
            visitor = Visitor(User.objects.get_or_create(username=post["user"])[0], port)
            method = "default" if number % 10 else ("wLM+tLDA", "wLDA", "UTT", "TT", "cooccurrence")[number // 10 % 5]
            visitor.post("suggest", **post, method=method)
            visitor.post("complete", **post, typed="et")
            visitor.post("posts", **post)
        worker = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()[0]
        status = dict(line.split(":", 1) for line in Path(f"/proc/{worker}/status").read_text().splitlines())
    return {"web process, private MB": int(status["RssAnon"].split()[0]) * 1024 / 1e6}


STEPS = {step.__name__: step for step in (generate, load, retrain, suggest, serve)}


def run_step(name: str, folder: Path, size: int) -> None:
    open_site(folder)
    (folder / f"{name}.json").write_text(json.dumps(STEPS[name](folder, size)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the databases: about 3 GB")
    parser.add_argument("--sizes", nargs="+", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--steps", nargs="*", choices=list(STEPS), default=list(STEPS))
    options = parser.parse_args()
    folders = {size: options.folder.resolve() / str(size) for size in options.sizes}
    for name in options.steps:
        for size, folder in folders.items():
            with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
                pool.submit(run_step, name, folder, size).result()
    columns = [_stored_figures(folder) for folder in folders.values()]
    small, large = columns[0], columns[-1]
    rows = [[label, *(f"{column[label]:,.2f}" for column in columns)] for label in small if label in large]
    print_table(["", *(f"{size:,} posts" for size in folders)], rows)
    for label, most in GROWTH.items():
        if label in large and len(columns) > 1:
            at_most(f"{label}, the largest site ÷ the smallest", large[label] / small[label], most)
    for label, most in LIMITS.items():
        if label in large:
            at_most(label, large[label], most)


def _stored_figures(folder: Path) -> Figures:
    files = [folder / f"{name}.json" for name in STEPS]
    return {label: value for file in files if file.exists() for label, value in json.loads(file.read_text()).items()}


if __name__ == "__main__":
    main()
