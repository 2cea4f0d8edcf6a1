"""Random access to a multistream dump: bzip2 streams of 100 pages, and an index of their titles."""

import bz2
import html
from collections.abc import Collection, Iterator
from pathlib import Path

from morphaudit.errors import InputError
from morphaudit.sources.compression import open_compressed

MAX_STREAM_BYTES = 256 << 20
_WORTHWHILE_SHARE = 0.25  # of the streams; past it, a whole scan costs little more and finds more
_STEM_LETTERS = 4
_READ_BYTES = 1 << 16


def index_of(dump: Path) -> Path | None:
    """`…-multistream1.xml-p1p9.bz2` has its index in `…-multistream-index1.txt-p1p9.bz2`."""
    before, found, after = dump.name.rpartition("multistream")
    name = f"{before}multistream-index{after.replace('.xml', '.txt')}"
    candidates = (dump.with_name(name), dump.with_name(name.removesuffix(".bz2")))
    is_multistream = found and dump.suffix == ".bz2"
    return next((path for path in candidates if is_multistream and path.is_file()), None)


def wanted_streams(index: Path, titles: Collection[str]) -> list[int] | None:
    """The offsets of the streams to read, the last included; None if a whole scan is better.

    Form-of entries stand on the forms' pages, so titles that begin like a lemma are taken too.
    """
    stems = {title[: max(_STEM_LETTERS, len(title) - 3)] for title in titles}
    beginnings = {stem[:_STEM_LETTERS] for stem in stems}
    offsets, wanted = set(), set()
    with open_compressed(index) as lines:
        try:
            for line in filter(bytes.strip, lines):
                offset, _, title = line.decode("utf-8-sig").rstrip("\r\n").split(":", 2)
                title = html.unescape(title)
                offsets.add(int(offset))
                if title[:_STEM_LETTERS] in beginnings and (
                    title in stems
                    or any(title[:end] in stems for end in range(_STEM_LETTERS, len(title)))
                ):
                    wanted.add(int(offset))
        except ValueError:
            raise InputError(f"{index}: not an index, whose lines are offset:id:title") from None
    if not offsets or len(wanted) > _WORTHWHILE_SHARE * len(offsets):
        return None
    return sorted(wanted | {max(offsets)})


def read_streams(dump: Path, offsets: list[int]) -> Iterator[bytes]:
    """The dump's opening, the streams at the offsets, and all that follows the last of them."""
    with dump.open("rb") as raw:
        try:
            for offset in sorted({0, *offsets[:-1]}):
                raw.seek(offset)
                stream, size = bz2.BZ2Decompressor(), 0
                while not stream.eof:
                    packed = raw.read(_READ_BYTES) if stream.needs_input else b""
                    if (stream.needs_input and not packed) or size > MAX_STREAM_BYTES:
                        raise EOFError("a stream does not end")
                    block = stream.decompress(packed, 1 << 22)
                    size += len(block)
                    yield block
            raw.seek(offsets[-1])
            with bz2.open(raw) as rest:
                yield from iter(lambda: rest.read(1 << 22), b"")
        except (OSError, EOFError) as error:
            raise InputError(
                f"{dump}: damaged or cut off, or the index beside it is another dump's ({error})"
            ) from error
