"""Models in the database, and each host's cache of them."""

import hashlib
import logging
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.db import IntegrityError, connections, transaction
from platformdirs import user_cache_path
from xxhash import xxh3_128, xxh3_128_hexdigest

from tagsuggest.conf import config
from tagsuggest.engine.arrays import Arrays
from tagsuggest.engine.keys import hash_key
from tagsuggest.engine.packing import FORMAT_VERSION, mapped, pack, unpack
from tagsuggest.errors import BrokenModel
from tagsuggest.models import Chunk, Part, Snapshot, Stage
from tagsuggest.models.base import database, insert_rows

logger = logging.getLogger("tagsuggest")
CHUNK_BYTES = 1 << 20  # well under MySQL's `max_allowed_packet`
_CHUNKS_AT_ONCE = 4  # MySQL's driver holds a whole result in memory
TRUSTED_SECONDS = 600
_REPAIR = "Run `manage.py tagsuggest_retrain` to replace it."


def store_part(arrays: Arrays) -> str:
    """Store a model, and give its checksum. A damaged copy of the same model is replaced.

    Call it in the transaction that records the checksum, or the part counts as unused.
    """
    packed = pack(arrays)
    checksum = xxh3_128_hexdigest(packed)
    # The update locks the row against `delete_unused_parts`.
    if Part.objects.using(database()).filter(checksum=checksum).update(checksum=checksum) and is_whole(checksum):
        return checksum
    # A conflict means that another worker has just stored the same bytes.
    with suppress(IntegrityError), transaction.atomic(using=database()):
        delete_parts([checksum])
        Part.objects.using(database()).create(checksum=checksum, format_version=FORMAT_VERSION, size=len(packed))
        for number, start in enumerate(range(0, len(packed), CHUNK_BYTES)):
            insert_rows(Chunk, ("part", "number", "data"), [(checksum, number, packed[start : start + CHUNK_BYTES])])
    return checksum


def delete_parts(checksums: Collection[str]) -> None:
    Part.objects.using(database()).filter(checksum__in=checksums).delete()


def delete_unused_parts(among: Collection[str] | None = None) -> None:
    parts = Part.objects.using(database()).order_by("pk").values_list("pk", flat=True)
    if unused := set(parts if among is None else among) - _parts_in_use():
        with transaction.atomic(using=database()):
            # Whoever is storing one of these again holds its lock, and has recorded its use once that is free.
            delete_parts(set(parts.select_for_update().filter(pk__in=unused)) - _parts_in_use())


def _parts_in_use() -> set[str]:
    # Stages first, since a part passes from a stage to a version.
    pending = set(Stage.objects.using(database()).filter(run__is_open=True).values_list("part", flat=True))
    versions = Snapshot.objects.using(database()).values_list("parts", flat=True)
    return pending.union(*(parts.values() for parts in versions))


def is_whole(checksum: str) -> bool:
    with suppress(BrokenModel):
        check_part(checksum)
        return True
    return False


def check_part(checksum: str) -> None:
    """Raise `BrokenModel`, with the cause, unless the stored model is whole."""
    for _ in _chunks(_part(checksum)):
        pass


def faults_of(checksums: Collection[str]) -> dict[str, BrokenModel]:
    """For a status page. Reading a large model takes seconds, so one found whole is trusted for a while."""
    faults, whole = {}, _found_whole(int(time.time() // TRUSTED_SECONDS))
    sizes = dict(Part.objects.using(database()).filter(pk__in=checksums).values_list("pk", "size"))
    for checksum in checksums:
        if checksum not in whole or sizes.get(checksum, 0) <= CHUNK_BYTES * _CHUNKS_AT_ONCE:
            try:
                check_part(checksum)
                whole.add(checksum)
            except BrokenModel as error:
                faults[checksum] = error
    return faults


@lru_cache(maxsize=1)
def _found_whole(period: int) -> set[str]:
    return set()


def load_part(scope: str, checksum: str) -> Arrays:
    """A model's arrays. Writing to them changes only this process's copy."""
    part = _part(checksum)
    if part.size > CHUNK_BYTES:
        try:
            return unpack(mapped(_cached_file(part, cache_folder(scope))))
        except OSError as error:
            logger.warning("Cannot use the model cache, so this process holds its own copy: %s", error)
    return _read(part)


def read_part(checksum: str) -> Arrays:
    """A model's arrays, leaving no copy in the cache."""
    return _read(_part(checksum))


def _read(part: Part) -> Arrays:
    packed = bytearray()
    for chunk in _chunks(part):
        packed += chunk
    return unpack(packed)


def cache_root() -> Path:
    return Path(config().CACHE_DIR or user_cache_path("django-tagsuggest"))


def cache_folder(scope: str) -> Path:
    server = connections[database()].settings_dict
    return cache_root() / f"{hash_key(str(server['HOST']), str(server['NAME']), scope):x}"


def clear_cache(scope: str, keep: Collection[str]) -> None:
    """Remove this host's copies of other versions. A process that has one mapped keeps it until it moves on."""
    with suppress(OSError):
        for path in cache_folder(scope).iterdir():
            if path.name.partition(".")[0] not in keep:
                path.unlink()


def _part(checksum: str) -> Part:
    part = Part.objects.using(database()).filter(checksum=checksum).first()
    if part is None:
        raise BrokenModel(f"The stored model {checksum} is missing. {_REPAIR}")
    if part.format_version != FORMAT_VERSION:
        raise BrokenModel(
            f"The stored model {checksum} has format {part.format_version}, and this version of the app reads "
            f"format {FORMAT_VERSION}. {_REPAIR}"
        )
    return part


def _chunks(part: Part) -> Iterator[bytes]:
    digest, size = xxh3_128(), 0
    chunks = Chunk.objects.using(database()).filter(part=part).order_by("number").values_list("data", flat=True)
    for first in range(0, -(-part.size // CHUNK_BYTES), _CHUNKS_AT_ONCE):
        for data in chunks.filter(number__range=(first, first + _CHUNKS_AT_ONCE - 1)):
            digest.update(data)
            size += len(data)
            yield bytes(data)
    if digest.hexdigest() != part.checksum:
        fault = f"is truncated: it has {size:,} of {part.size:,} bytes" if size < part.size else "is corrupt"
        raise BrokenModel(f"The stored model {part.checksum} {fault}. {_REPAIR}")


def _cached_file(part: Part, folder: Path) -> Path:
    path = folder / part.checksum
    if not _is_whole_file(path):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, prefix=f"{part.checksum}.", delete=False) as file:
            try:
                file.writelines(_chunks(part))
                file.close()
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    return path


def _is_whole_file(path: Path) -> bool:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest() == path.name
    return False
