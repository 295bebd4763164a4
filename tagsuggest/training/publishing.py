"""The stages that publish, and the old versions that they keep or drop."""

from contextlib import suppress

import numpy as np
from django.db import transaction
from django.utils import timezone

from tagsuggest.engine import cooccurrence
from tagsuggest.engine.arrays import Array
from tagsuggest.errors import BrokenModel, InvalidInput
from tagsuggest.models import Change, Snapshot
from tagsuggest.models.base import database
from tagsuggest.models.changes import LONG_LOG
from tagsuggest.services.parts import check_part, is_whole, read_part
from tagsuggest.services.related import refresh_neighbours
from tagsuggest.services.snapshots import INDEX, models_of, publish, publish_index, serving
from tagsuggest.training.job import Job, Result
from tagsuggest.training.stages import CENSUS, STAGES

OLD_VERSIONS_KEPT = 3


def index(job: Job) -> Result:
    """The index answers the same with any models, so it is published without waiting for them."""
    version = serving(job.scope)
    if version and INDEX in version.parts and (job.run.index_only or job.would_repeat(version)):
        logged = Change.objects.using(database()).filter(scope=job.scope, source__gte=0)
        # An import may have published an index since a long log asked for this run.
        worth_indexing = logged[LONG_LOG // 2 :] if job.run.index_only else logged
        if not worth_indexing.exists() and is_whole(version.parts[INDEX]):
            return Result(note="The serving index is recent enough.")
    publish_index(job.scope)
    return Result()


def publish_models(job: Job) -> Result:
    """One transaction swaps in every model, and drops each old version that learned from a post since withdrawn."""
    models = {name: stage.part for name, stage in job.earlier.items() if stage.part}
    info = {
        "trained": timezone.now().timestamp(),
        "run": job.run.pk,
        "recipe": job.recipe,
        "stages": {name: {"info": stage.info, "note": stage.note} for name, stage in job.earlier.items()},
    }
    census = read_part(models[CENSUS])["fingerprints"]
    with transaction.atomic(using=database()):
        job.lease.renew()
        version = serving(job.scope)
        # A model trained afresh may have repaired a damaged copy of itself, which processes must then load again.
        trained = any(STAGES[name].reusable and not stage.reused for name, stage in job.earlier.items())
        if version is None or trained or models_of(version) != models:
            version = _serve(job.scope, models, info)
        _drop_old_versions(version, census)
    return Result(note=f"Version {version.number} serves.")


def restore(version: Snapshot) -> Snapshot:
    """Serve an old version's models again, over the current index. Raises `BrokenModel` if one is damaged."""
    with transaction.atomic(using=database()):
        stored = Snapshot.objects.using(database()).filter(pk=version.pk)
        if stored.select_for_update().first() is None:
            raise InvalidInput(f"{version} is no longer stored.", "version")
        if serving(version.scope) == version:
            raise InvalidInput(f"{version} is serving already.", "version")
        for checksum in models_of(version).values():
            check_part(checksum)
        restored = _serve(version.scope, models_of(version), version.info)
        stored.delete()
    return restored


def _serve(scope: str, models: dict[str, str], info: dict[str, object]) -> Snapshot:
    version = publish(scope, models, info)
    refresh_neighbours(scope, read_part(models[cooccurrence.PART]) if cooccurrence.PART in models else None)
    return version


def _drop_old_versions(current: Snapshot, census: Array) -> None:
    kept = [models_of(current)]
    versions = Snapshot.objects.using(database()).filter(scope=current.scope, number__lt=current.number)
    for version in versions.order_by("-number"):
        if len(kept) <= OLD_VERSIONS_KEPT and models_of(version) not in kept and holds_only(version, census):
            kept.append(models_of(version))
        else:
            version.delete()


def holds_only(version: Snapshot, census: Array) -> bool:
    with suppress(BrokenModel):
        return bool(np.isin(read_part(version.parts.get(CENSUS, ""))["fingerprints"], census).all())
    return False
