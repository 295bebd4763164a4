"""The stages of the optional encoder: fetch it, then give every post and tag a vector."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from django.db import IntegrityError, transaction

from tagsuggest.conf import config
from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.document import unpack
from tagsuggest.engine.keys import hash_key, tag_id
from tagsuggest.engine.semantic.encoder import Encoder, EncoderError, fetch_encoder, post_text, tag_text
from tagsuggest.errors import BrokenModel
from tagsuggest.models import Post, PostTag, Vector
from tagsuggest.models.base import chunked, database, insert_rows, stored_owner
from tagsuggest.services.parts import read_part
from tagsuggest.services.snapshots import serving
from tagsuggest.training.job import Job, Result


class Wanted(NamedTuple):
    owner: Any
    key: int
    is_tag: bool
    text: str
    tie: int = 0  # a post's, as the index has it


def fetch(job: Job) -> Result:
    """The files become a part of the version, so no web process ever downloads them."""
    name, version = config().ENCODER or "", serving(job.scope)
    stored = version.parts.get("encoder") if version and version.info.get("recipe", {}).get("encoder") == name else None
    kept = None
    with suppress(BrokenModel):
        kept = read_part(stored) if stored else None
    try:
        files = kept if kept and not job.run.options.get("force") else fetch_encoder(name)
        return Result(files, note=f"{name}, with {Encoder(files).width} dimensions.")
    except EncoderError as error:
        # Dropping a good encoder would drop every vector too, and those can take hours to make again.
        is_kept = kept is not None and _runs(kept)
        return Result(kept if is_kept else None, {"failed": True}, f"{error}{' The stored one stays.' * is_kept}")


def _runs(files: Arrays) -> bool:
    with suppress(EncoderError):
        return bool(Encoder(files).width)
    return False


def encode(job: Job) -> Result:
    """Store what is missing and remove what is no longer needed. The part holds the public vectors alone."""
    checksum = job.earlier["encoder"].part if "encoder" in job.earlier else ""
    rows = Vector.objects.using(database()).filter(scope=job.scope)
    rows.exclude(encoder=checksum).delete()
    if not checksum:
        return Result()
    from tagsuggest.engine.semantic.meanings import meaning_arrays  # needs the `semantic` extra

    encoder = job_encoder(job)
    wanted = {(item.owner, item.key, hash_key(item.text)): item for item in _wanted(job.scope)}
    stored = {tuple(identity): pk for pk, *identity in rows.values_list("pk", "owner", "key", "text_hash")}
    vectors = stored_vectors(job.scope)
    for chunk in chunked(pk for identity, pk in stored.items() if identity not in wanted):
        rows.filter(pk__in=chunk).delete()
    missing = [(identity[2], item) for identity, item in wanted.items() if identity not in stored]
    for done, batch in enumerate(chunked(missing, 200)):
        for text_hash, item in batch:
            if text_hash not in vectors:
                vectors[text_hash] = encoder.encode(item.text)
        _store(job.scope, checksum, batch, vectors)
        job.progress(done * 200, len(missing))

    # Only what the run's census lists, so that a later withdrawal is noticed.
    listed = {post_text(entry.url, entry.title, entry.description) for entry in job.entries()}
    public = [item for item in _posts(job.scope, public=True) if item.text in listed and hash_key(item.text) in vectors]
    posts = {item.key: vectors[hash_key(item.text)] for item in public}
    spellings = sorted({tag for entry in job.entries() for tag in entry.tags})
    texts = {tag_id(tag): hash_key(tag_text(tag)) for tag in spellings}
    names = {tag: vectors[text] for tag, text in texts.items() if text in vectors}
    part = meaning_arrays(posts, names, encoder.width, graph=True)
    part["ties"] = np.sort(np.array([item.tie for item in public], np.int64))
    shared = f"{len(posts):,} public posts and {len(names):,} public tags"
    return Result(part, note=f"Shared vectors of {shared}. Each user's own are stored apart.")


def job_encoder(job: Job) -> Encoder:
    return Encoder(read_part(job.earlier["encoder"].part))


def stored_vectors(scope: str) -> dict[int, Array]:
    """By the hash of their text."""
    rows = Vector.objects.using(database()).filter(scope=scope).values_list("text_hash", "data")
    return {text_hash: np.frombuffer(data, np.int8) for text_hash, data in rows.iterator(5000)}


def _wanted(scope: str) -> Iterator[Wanted]:
    yield from _posts(scope)
    links = PostTag.objects.using(database()).filter(post__scope=scope, chosen=True).order_by("spelling")
    rows = links.values_list("post__owner", "tag", "spelling").distinct()
    yield from {(owner, tag): Wanted(owner, tag, True, tag_text(spelling)) for owner, tag, spelling in rows}.values()


def _posts(scope: str, *, public: bool = False) -> Iterator[Wanted]:
    """The tagged ones. With `public`, only those on which others can see a tag."""
    links = PostTag.objects.filter(chosen=True)
    links = links.filter(hidden=False, post__public=True) if public else links
    posts = Post.objects.using(database()).filter(scope=scope, pk__in=links.values("post"))
    rows = posts.order_by("created", "resource").values_list("owner", "source", "digest", "url", "title", "description")
    for owner, source, digest, *text in rows.iterator(5000):
        document = unpack(source, bytes(digest))
        yield Wanted(owner, source, False, post_text(*text), document.tie if document else 0)


def _store(scope: str, checksum: str, batch: list[tuple[int, Wanted]], vectors: dict[int, Array]) -> None:
    rows = [
        (scope, stored_owner(item.owner), item.key, item.is_tag, checksum, text_hash, vectors[text_hash].tobytes())
        for text_hash, item in batch
    ]
    # A user deleted meanwhile fails the batch. The next run stores the rest of it.
    with suppress(IntegrityError), transaction.atomic(using=database()):
        insert_rows(Vector, ("scope", "owner", "key", "is_tag", "encoder", "text_hash", "data"), rows)
