"""Streams one large file into the raw store."""

from hashlib import sha256

from msgspec.structs import replace

from jobextract.download.archive import Archive
from jobextract.download.history import conditions
from jobextract.download.request import Options
from jobextract.download.transport import Transport
from jobextract.schema import Json
from jobextract.workspace.raw import RawFile


def save_file(
    transport: Transport, archive: Archive, url: str, suffix: str, file_options: Json | None, options: Options
) -> RawFile:
    """Save a file unless the store already has it, and return it. Its `origin` is `url` without secrets."""
    raw, origin = archive.raw, transport.secrets.text(url)
    key = sha256(repr((origin, options.get("params"))).encode()).hexdigest()
    old_name, asked = archive.history.files.get(key, ("", {}))
    options = options.copy()
    options["headers"] = {**options.get("headers", {}), **asked}
    options["accept"] = (304,) if asked else ()
    options.setdefault("redirects", "any")  # a large file is usually on a storage host
    name = raw.new_name(suffix)
    try:
        response = transport.request("GET", url, lambda: raw.store.open(raw.path(name), "wb"), **options)
    except Exception:
        raw.discard(name)
        raise
    if response.status == 304:
        file = raw.file(old_name)
    else:
        old = next((file for file in reversed(raw.files()) if file.origin == origin), None)
        file = raw.seal(name, origin, file_options)
        if old and old.sha256 == file.sha256:
            raw.discard(name)
            file = old
        asked = conditions(transport.secrets.headers(response.headers))
    with archive.saving():
        archive.history.files[key] = (file.name, asked)
        if file.name == name:
            archive.add_file(file)
        else:
            archive.count_unchanged(file.name)
            archive.history.cover(file.name)
    if file_options is not None and file.options != file_options:
        raw.describe(file := replace(file, options=file_options))
    return file
