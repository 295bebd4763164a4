"""The stages that tune the shipped rankers on the site's public posts."""

from contextlib import suppress

from tagsuggest.engine.default.ranker import Ranker, shipped_ranker
from tagsuggest.engine.default.tuning import FEWEST_POSTS, count_dated, tune
from tagsuggest.engine.keys import hash_key
from tagsuggest.engine.semantic.encoder import Encoder
from tagsuggest.errors import NotTrained
from tagsuggest.services.parts import read_part
from tagsuggest.services.snapshots import serving
from tagsuggest.training.encoding import job_encoder, stored_vectors
from tagsuggest.training.job import Job, Result
from tagsuggest.training.publishing import holds_only
from tagsuggest.training.stages import CENSUS


def tune_plain(job: Job) -> Result:
    return _tune(job, None)


def tune_semantic(job: Job) -> Result:
    if not job.earlier["encoder"].part:
        return Result(note="There is no encoder.")
    encoder, vectors = job_encoder(job), stored_vectors(job.scope)
    encode = encoder.encode
    encoder.encode = lambda text: vectors[key] if (key := hash_key(text)) in vectors else encode(text)
    return _tune(job, encoder)


def _tune(job: Job, encoder: Encoder | None) -> Result:
    entries = [entry for entry in job.entries() if entry.tags]
    if count_dated(entries) < FEWEST_POSTS:
        return Result(note=f"The shipped ranker serves. Tuning needs {FEWEST_POSTS} public posts with tags and dates.")
    shipped, current = shipped_ranker(job.name), _serving_ranker(job)
    trial = tune(entries, shipped, current, encoder, seed=job.options.seed, progress=job.progress)
    scores = {"F1@5 serving": round(trial.serving_score, 4), "F1@5 tuned": round(trial.tuned_score, 4)}
    is_better = trial.tuned_score > trial.serving_score
    note = f"The tuned ranker did {'better, and serves' if is_better else 'no better, and was dropped'}."
    return Result(trial.winner.arrays if trial.winner else None, {**scores, "posts tested": trial.tested}, note)


def _serving_ranker(job: Job) -> Ranker | None:
    """An earlier run's ranker, unless it came from other shipped weights or learned from a post since withdrawn."""
    version = serving(job.scope)
    if version and job.name in version.parts and version.info["recipe"] == job.recipe:
        with suppress(NotTrained):
            if holds_only(version, read_part(job.earlier[CENSUS].part)["fingerprints"]):
                return Ranker(read_part(version.parts[job.name]))
    return None
