"""The shard functions. Each reads one input, writes one shard, and is the same wherever it runs."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
from zlib_ng import zlib_ng

from jobextract.extract.sightings import Sighting
from jobextract.extract.stage import extract_piece
from jobextract.pipeline.shards import GZIP, DamagedShard, Shard, finish, read_file, write_file
from jobextract.schema import Row
from jobextract.source import Extracted, Piece, Source
from jobextract.util.accounts import Accounts, Ledger
from jobextract.util.limits import MIB
from jobextract.workspace.store import Store
from jobextract.workspace.vocabulary import vocabulary_folder

if TYPE_CHECKING:
    import pyarrow as pa

PART_ADS = 2000
PART_BYTES = 4 * MIB
ROWS = "rows.parquet"
SIGHTINGS = "sightings.parquet"
UNREAD_BY_DERIVE = ["description_html", "extra", "fetched_at"]  # and dear to make Python objects of


class Task(msgspec.Struct, kw_only=True):
    store: Store
    source: Source
    shard: Shard  # to be filled
    input: Piece | tuple[Shard, str]  # raw data, or a part of a shard of the stage before
    vocabulary: dict[str, bytes] = {}  # the user's own files, for derive


def run_task(task: Task) -> Shard | DamagedShard:
    """A damaged input is returned, not raised, so that one pass finds them all."""
    ledger = Ledger(accounts=Accounts())
    try:
        if isinstance(task.input, Piece):
            _extract(task, task.input, ledger)
        elif task.shard.stage == "normalise":
            _normalise(task, read_extracted(task.store, *task.input), ledger)
        else:
            _derive(task, read_file(task.store, *task.input), ledger)
    except DamagedShard as error:
        return error
    return finish(task.store, task.shard, ledger)


def _extract(task: Task, piece: Piece, ledger: Ledger) -> None:
    seen: list[Sighting] = []
    for number, lines in enumerate(_parts(extract_piece(task.source, piece, ledger, seen))):
        task.shard.parts.append(f"{number}.jsonl.gz")
        write_file(task.store, task.shard, task.shard.parts[-1], zlib_ng.compress(lines, 1, GZIP))
    if seen:
        from jobextract.schema.arrow import to_arrow

        _write_table(task, SIGHTINGS, to_arrow(seen, Sighting))


def _parts(ads: Iterable[Extracted]) -> Iterator[bytes]:
    """JSON Lines of bounded size. A line repeats the context before it unless it has its own."""
    encoder, lines, count, context = msgspec.json.Encoder(), bytearray(), 0, None
    for ad in ads:
        context, ad.context = ad.context, None if ad.context is context else ad.context or {}
        encoder.encode_into(ad, lines, -1)
        lines += b"\n"
        count += 1
        if count == PART_ADS or len(lines) > PART_BYTES:
            yield bytes(lines)
            lines, count, context = bytearray(), 0, None
    if count:
        yield bytes(lines)


def read_extracted(store: Store, shard: Shard, part: str) -> list[Extracted]:
    ads = msgspec.json.Decoder(Extracted).decode_lines(zlib_ng.decompress(read_file(store, shard, part), GZIP))
    context = None
    for ad in ads:
        context = ad.context = context if ad.context is None else ad.context
    return ads


def _normalise(task: Task, ads: Sequence[Extracted], ledger: Ledger) -> None:
    from jobextract.normalise.stage import normalise_ads
    from jobextract.schema.arrow import filled_counts, to_arrow

    if rows := list(normalise_ads(task.source, ads, ledger, task.shard.origin)):
        table = to_arrow(rows, Row)
        ledger.accounts.filled = filled_counts(table)
        _write_table(task, ROWS, table)
        task.shard.parts.append(ROWS)


def _derive(task: Task, normalised: bytes, ledger: Ledger) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from jobextract.derive.stage import derive_rows
    from jobextract.merge.signature import with_signatures
    from jobextract.schema.arrow import from_arrow, to_arrow

    table = pq.ParquetFile(pa.BufferReader(normalised)).read(use_threads=False)
    rows = from_arrow(table.drop_columns(UNREAD_BY_DERIVE), Row)
    rows = list(derive_rows(rows, ledger, vocabulary_folder(task.store, task.vocabulary)))
    task.shard.undated = table["fetched_at"].null_count > 0
    unchanged = {name: table[name] for name in (*UNREAD_BY_DERIVE, "description")}
    _write_table(task, ROWS, with_signatures(to_arrow(rows, Row, unchanged), rows))
    task.shard.parts.append(ROWS)


def _write_table(task: Task, name: str, table: "pa.Table") -> None:
    write_file(task.store, task.shard, name, parquet_bytes(table))


def parquet_bytes(table: "pa.Table") -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    buffer = pa.BufferOutputStream()
    pq.write_table(table, buffer, compression="zstd", write_statistics=False, store_schema=False)
    return bytes(buffer.getvalue())
