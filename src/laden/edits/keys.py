"""Keys that name one stack, and go on naming it while others edit. The party file needs no ids for them.

A key has a part for each container on the way, and one for the stack. A part says what the thing is, and
how it was told from its twins: by its place among them while the others are unchanged, or else by what it
alone held. If neither still holds, the key names nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from laden.model.party import Entry, Path


class _Part(NamedTuple):
    """What an entry is and holds, its `place` among its twins, and whether it `alone` holds that."""

    what: str = ""
    holds: str = ""
    place: str = ""
    alone: str = ""


def keys(gear: Sequence[Entry], inside: str = "") -> Iterator[str]:
    """The key of each entry, in the order of `walk`."""
    for entry, part in zip(gear, _parts(gear), strict=True):
        yield (key := inside + "-".join(part))
        if entry.holds:
            yield from keys(entry.holds, f"{key}.")


def path_of(gear: Sequence[Entry], key: str) -> Path | None:
    """Where that stack is now. A container whose contents have changed is not the one that was meant."""
    path: Path = ()
    levels = key.split(".")
    for depth, level in enumerate(levels, 1):
        wanted, found = _Part(*level.split("-")[:4]), None
        for index, part in enumerate(_parts(gear)):
            contents_fit = part.holds == wanted.holds or depth < len(levels) or not gear[index].holds
            by_place = part.place == wanted.place and contents_fit
            by_contents = part.holds == wanted.holds and part.alone == wanted.alone == "1"
            if part.what == wanted.what and (by_place or by_contents):
                found = index
        if found is None:
            return None
        path, gear = (*path, found), gear[found].holds
    return path


def _parts(gear: Sequence[Entry]) -> list[_Part]:
    """A twin's place includes a digest of the other twins, so it no longer fits once one of them changes."""
    twins, parts = defaultdict[str, list[int]](list), [_Part()] * len(gear)
    for index, entry in enumerate(gear):
        twins[_digest(entry.identity)].append(index)
    for what, indexes in twins.items():
        holdings = [_digest(gear[index].holds) if gear[index].holds else "0" for index in indexes]
        marks = [crc32(f"{n} {holdings[n]} {gear[index].qty}".encode()) for n, index in enumerate(indexes)]
        whole, counts = sum(marks), Counter(holdings)
        for n, (index, holds) in enumerate(zip(indexes, holdings, strict=True)):
            parts[index] = _Part(what, holds, f"{n}x{whole - marks[n]:x}", str(int(counts[holds] == 1)))
    return parts


def _digest(value: object) -> str:
    return f"{crc32(repr(value).encode()):x}"
