"""The stages that learn from the public posts."""

import numpy as np

from tagsuggest.engine.trainers import TRAINERS, TooFewPosts, perplexities
from tagsuggest.services.snapshots import changes_so_far
from tagsuggest.training.job import Job, Result, fingerprints


def take_census(job: Job) -> Result:
    """A fingerprint of each post, by which later runs tell whether this version holds anything withdrawn."""
    changes = changes_so_far(job.scope).get(job.scope, 0)
    entries = job.entries()
    info = {"posts": len(entries), "changes": changes}
    return Result({"fingerprints": np.sort(fingerprints(entries))}, info, f"Public posts: {len(entries):,}.")


def choose_topics(job: Job) -> Result:
    try:
        curve = perplexities(job.entries(), job.options, job.progress)
    except TooFewPosts as reason:
        return Result(note=str(reason))
    best = min(curve, key=curve.__getitem__)
    info = {"topics": best, "curve": sorted(curve.items())}
    return Result(info=info, note=f"{best} topics give the lowest held-out perplexity, {curve[best]:,.1f}.")


def train(job: Job) -> Result:
    try:
        part = TRAINERS[job.name](job.entries(), job.options, job.progress)
    except TooFewPosts as reason:
        return Result(note=str(reason))
    return Result(part, note=f"{part['phi'].shape[1]} topics." if "phi" in part else "")
