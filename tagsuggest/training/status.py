"""Why a scope's suggestions are missing or stale, for the admin and for `tagsuggest_status`."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Literal, NamedTuple

from django.core import checks

from tagsuggest import hosts
from tagsuggest.conf import config
from tagsuggest.engine.trainers import PARTS_OF_METHOD
from tagsuggest.models import Change, Post, PostTag, Run
from tagsuggest.models.base import database
from tagsuggest.models.changes import LONG_LOG
from tagsuggest.models.runs import State
from tagsuggest.services.parts import cache_root, faults_of
from tagsuggest.services.snapshots import INDEX, changes_so_far, models_of, serving
from tagsuggest.training.runs import runs, why_abandoned, why_not_started
from tagsuggest.training.schedule import last_censuses
from tagsuggest.training.stages import STAGES

RETRAIN = "Press “Retrain now” in the admin, or run `manage.py tagsuggest_retrain`."
MOST_COUNTED = 10_000


class Finding(NamedTuple):
    level: Literal["error", "warning", "note"]
    text: str


def installation() -> Iterator[Finding]:
    """What holds for every scope."""
    for message in checks.run_checks(tags=["tagsuggest"]):
        if not message.is_silenced():
            yield Finding(
                "error" if message.is_serious() else "warning", f"{message.msg} {message.hint} ({message.id})"
            )
    try:
        cache_root().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache_root(), buffering=0) as file:
            file.write(b"room")
    except OSError as error:
        yield Finding(
            "warning",
            f"The cache folder {cache_root()} cannot be written ({error.strerror}), so each process holds its own "
            "copy of the models. Make room there, or set CACHE_DIR.",
        )


def findings(scope: str) -> list[Finding]:
    """The gravest first."""
    found = [finding for finder in FINDERS for finding in finder(scope)]
    return sorted(found, key=lambda finding: ("error", "warning", "note").index(finding.level))


def _posts(scope: str) -> Iterator[Finding]:
    posts = Post.objects.using(database()).filter(scope=scope)
    if scope in hosts.unsynced_scopes():
        yield Finding("warning", "Some objects have not been learned from. Run `manage.py tagsuggest_sync`.")
    if not posts.exists():
        yield Finding(
            "warning", "There are no posts, so only words of the title can be suggested. Save or import some."
        )
    elif not PostTag.objects.using(database()).filter(post__scope=scope, chosen=True).exists():
        yield Finding("warning", "No post has a tag that a person chose, so there is nothing to learn from yet.")
    elif public := posts.filter(public=True)[: MOST_COUNTED + 1].count():
        count = f"{public:,}" if public <= MOST_COUNTED else f"over {MOST_COUNTED:,}"
        yield Finding("note", f"Public posts: {count}. The default method learns from each post at once.")
    else:
        yield Finding("note", "Every post is private, so each user's suggestions come from their own posts alone.")
    if Change.objects.using(database()).filter(scope=scope)[2 * LONG_LOG :].exists():
        yield Finding("warning", f"The change log is long, which slows every suggestion. {RETRAIN}")


def _models(scope: str) -> Iterator[Finding]:
    version = serving(scope)
    parts = version.parts if version else {}
    if missing := set(PARTS_OF_METHOD.get(config().METHOD, ())) - parts.keys():
        needs = f"The site's method, {config().METHOD}, needs the {', '.join(sorted(missing))} model"
        yield Finding("error", f"{needs}, and none is published. The widget falls back to the default method.")
    faults = faults_of(parts.values())
    for name, checksum in parts.items():
        if checksum in faults:
            cost = "Each process builds its own index" if name == INDEX else f"The {name} model cannot be used"
            yield Finding("error", f"{cost}. {faults[checksum]}")
    if version and INDEX not in parts:
        yield Finding("warning", f"An upgrade has changed how text is read, so each process builds an index. {RETRAIN}")
    if version is None or not models_of(version):
        yield Finding("note", f"Nothing is trained. The default method needs no training; topic models do. {RETRAIN}")
        return
    yield Finding("note", f"Version {version.number} serves, from run {version.info.get('run')}.")
    stages_by_note = defaultdict(list)
    for name, stage in version.info.get("stages", {}).items():
        explains_something = stage["info"] or name not in parts
        if stage["note"] and explains_something and name in STAGES and STAGES[name].reusable:
            stages_by_note[stage["note"]].append(name)
    for note, names in stages_by_note.items():
        yield Finding("note", f"In that run, {' and '.join(names)}: {note}")


def _runs(scope: str) -> Iterator[Finding]:
    for run in runs().filter(scope=scope, is_open=True).prefetch_related("stages"):
        yield _open_run(run)
    ended = runs().filter(scope=scope, is_open=None).order_by("-pk")
    for last in {ended.first(), ended.filter(index_only=False).first()}:
        if last and last.state == State.FAILED:
            yield Finding("error", f"{last} failed, and the last good models still serve. {last.error}")
    if (seen := last_censuses(scope).get(scope)) and changes_so_far(scope)[scope] != seen["changes"]:
        automatic = config().RUNNER != "process" and config().RETRAIN_AFTER is not None
        remedy = "A run follows once enough has changed, or within a day." if automatic else RETRAIN
        yield Finding("note", f"Posts have changed since the last retraining, so trained models may lag. {remedy}")


def _open_run(run: Run) -> Finding:
    if cause := why_abandoned(run):
        return Finding("error", f"{run} has failed to finish, and the last good models serve. {cause} {RETRAIN}")
    if cause := why_not_started(run):
        return Finding("warning", f"{run} has not started. {cause}")
    return Finding("note", f"{run} is {run.progress:.0%} done." if run.started else f"{run} is about to start.")


def _encoder(scope: str) -> Iterator[Finding]:
    if not (name := config().ENCODER):
        return
    version = serving(scope)
    plain = "so the plain ranker answers"
    if missing := [module for module in ("onnxruntime", "tokenizers", "usearch") if not find_spec(module)]:
        yield Finding("error", f"ENCODER needs {', '.join(missing)}, {plain}. Install the `semantic` extra.")
    elif not version or version.info.get("recipe", {}).get("encoder") != name:
        yield Finding("warning", f"No run has fetched the encoder {name} yet, {plain}. {RETRAIN}")
    elif "vectors" not in version.parts:
        yield Finding("error", f"The encoder failed, {plain}. {version.info['stages']['encoder']['note']}")


FINDERS: list[Callable[[str], Iterator[Finding]]] = [_posts, _models, _encoder, _runs]
