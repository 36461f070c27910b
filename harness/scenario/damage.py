"""What each kind of damage does to a file's bytes."""

import codecs
import io
import zipfile

from harness.errors import TargetError
from harness.scenario.disk import Disk
from harness.scenario.steps import Damage, StoreFile
from harness.store.files import DOCUMENTS, HASH, INDEX, MODEL, dump_hash
from harness.store.index import dump_vectors

MOST_BACKUP_GIBIBYTES = 2
FILE_NAMES: dict[StoreFile, str] = {"index": INDEX, "documents": DOCUMENTS, "hash": HASH, "model": MODEL}


def damaged(step: Damage, disk: Disk) -> bytes | None:
    """The file's new content, or None for no file."""
    old = disk.files.get(FILE_NAMES[step.file])
    digest = dump_hash(disk.files.get(INDEX, b""))
    match step.how:
        case "missing":
            return None
        case "empty":
            return b""
        case "wrong":
            return dump_hash(b"another index")
        case "upper-case":
            return digest.upper()
        case "sha256sum":
            return digest + f"  {INDEX}\n".encode()
        case "crlf":
            return digest + b"\r\n"
        case "bom":
            return codecs.BOM_UTF8 + digest
        case "invalid-utf8":
            return b"\xff\xfe" + digest
        case "truncated":
            return old and old[: len(old) // 2]
        case "edited" if disk.vectors is not None:
            vectors = disk.vectors.copy()
            vectors[:1] *= -1
            return dump_vectors(vectors)
        case "replaced" if disk.vectors is not None:
            # The index as it was before the first memory was saved.
            return dump_vectors(disk.vectors[1:])
    return old


def without_hash_files(archive: bytes) -> bytes:
    """The backup as a release from before the hash file writes it."""
    output = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(output, "w") as copy:
            if sum(entry.file_size for entry in source.infolist()) > MOST_BACKUP_GIBIBYTES * 2**30:
                raise TargetError(f"the backup unpacks to more than the limit of {MOST_BACKUP_GIBIBYTES} GiB")
            for entry in source.infolist():
                if not entry.filename.endswith(f"/{HASH}"):
                    copy.writestr(entry, source.read(entry))
    except zipfile.BadZipFile as error:
        raise TargetError(f"unknown backup format: {error}") from None
    return output.getvalue()
