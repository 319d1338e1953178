"""What becomes of the comments around an entry that leaves its list."""

from collections.abc import Sequence
from typing import Any

import tomlrt

from laden.model.party import Entry


class Comments:
    """Lines above an entry may head the ones below it, so they stay. One beside it goes with it."""

    def __init__(self) -> None:
        self._carried: dict[object, str] = {}
        self._arrivals: list[tuple[tomlrt.Array, int, Entry]] = []

    def delete(self, array: Any, index: int, entry: Entry) -> None:
        above: tuple[str | None, ...] = ()
        if isinstance(array, tomlrt.Array) and array.multiline:
            above = tuple(array.leading_block.get(index, ()))
            if beside := array.comments.get(index):
                self._carried[entry.item] = beside
        del array[index]
        if any(above) and len(array):
            heir = min(index, len(array) - 1)
            own = tuple(array.leading_block.get(heir, ()))
            array.leading_block[heir] = above + own if heir == index else own + above

    def keep(self, array: Any, gear: Sequence[Entry]) -> None:
        """Call for a list that is about to go whole."""
        if isinstance(array, tomlrt.Array) and array.multiline:
            self._carried |= {gear[index].item: text for index, text in array.comments.items() if text}

    def arrived(self, array: Any, index: int, entry: Entry) -> None:
        if isinstance(array, tomlrt.Array):
            self._arrivals.append((array, index, entry))

    def follow(self) -> None:
        """Call once every list is patched: a thing may arrive in an earlier list than it left."""
        for array, index, entry in self._arrivals:
            if comment := self._carried.pop(entry.item, ""):
                if not array.multiline:
                    array.set_multiline(multiline=True, indent=2)
                array.comments[index] = "; ".join(filter(None, (array.comments.get(index), comment)))
