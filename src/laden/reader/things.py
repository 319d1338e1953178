"""From the finds that are treasure to things, each inside what holds it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.errors import BadInput, listed
from laden.model.party import Thing
from laden.reader import coins, counts, nouns, weights
from laden.reader.doubts import Doubts
from laden.reader.finds import Find, Mark, Role
from laden.reader.likeness import Names
from laden.rules import packs
from laden.rules.names import is_plural, singular

_LONGEST_NAME = 60
_LONGEST_NOTE = 500


def things_of(
    finds: list[Find], names: Names, doubts: Doubts, weight: Amount | None, typed: bool
) -> list[Thing]:
    """Each find that was taken, once. `weight` is for what is like nothing. Raises BadInput past a limit."""
    return _Maker(names, doubts, weight, typed).things(finds)


class _Maker:
    def __init__(self, names: Names, doubts: Doubts, weight: Amount | None, typed: bool) -> None:
        self.names, self.rules, self.doubts = names, names.rules, doubts
        self.weight, self.typed = weight, typed
        self._inside: dict[Find | None, list[Find]] = defaultdict(list)
        self._alike: dict[str, dict[str, None]] = defaultdict(dict)
        self._entries = 0

    def things(self, finds: list[Find]) -> list[Thing]:
        for find in finds:
            if find.taken:
                self._inside[find.inside if _is_held(find) else None].append(find)
        things = self._contents(None, 0)
        while self._inside:  # these were said to be inside each other
            things += self._contents(next(iter(self._inside)), 0)
        for base, names in self._alike.items():
            item = self.rules.items[base]
            weight = "" if item.lot else f" ({self.rules.weight_text(item.weight)})"
            self.doubts.assume(f"Like {base}{weight}: {listed(names, most=12)}.")
        return things

    # Containers

    def _contents(self, container: Find | None, depth: int) -> list[Thing]:
        """Coins of one kind make one heap."""
        heaps: dict[object, Thing] = {}
        for find in self._inside.pop(container, []):
            for thing in self._made(find, depth):
                key = thing.item if thing.item in self.rules.coins else len(heaps)
                heaps[key] = replace(thing, qty=thing.qty + heaps[key].qty) if key in heaps else thing
        return list(heaps.values())

    def _made(self, find: Find, depth: int) -> Iterator[Thing]:
        maxima.check_depth(depth)
        times = 1 if _is_held(find) else counts.bearers(find, self.doubts)
        holds = self._contents(find, depth + 1)
        if times == 0:
            return
        money = find.phrase.money
        made = coins.of_find(find, money, self.rules, self.doubts) if money else list(self._thing(find))
        if not made or made[-1].item in self.rules.coins:
            made, holds = made + holds, []
        for thing in made:
            yield from self._filled(replace(thing, qty=thing.qty * (times or 1)), find, holds)

    def _filled(self, thing: Thing, find: Find, holds: list[Thing]) -> list[Thing]:
        """A pack comes open. Only a single thing holds others, so each of several gets its own contents."""
        if packs.is_closed(self.rules, thing):
            is_itemised = Mark.EMPTY in find.marks or (holds and find.phrase.asides)
            usual = () if is_itemised else packs.contents(self.rules, thing)
            thing = replace(packs.container(self.rules, thing), holds=usual)
        thing = replace(thing, holds=(*thing.holds, *holds))
        copies = thing.qty if thing.holds else 1
        self._entries += 1 + (copies - 1) * _size(thing)
        if self._entries > maxima.ENTRIES:
            raise BadInput(f"A party may have at most {maxima.ENTRIES:,} entries.")
        return [replace(thing, qty=1)] * copies if thing.holds else [thing]

    # Things

    def _thing(self, find: Find) -> Iterator[Thing]:
        self._look_closer(find)
        if find.part_of and (whole := find.part_of.figures.get("value")) and whole.spread != "all":
            find.figures.setdefault("value", replace(whole, spread="each", stated=True))
        price = find.figures.get("value")
        if price and (coin := coins.named_by(find, price)):
            yield from coins.of_worth(price.amount, coin, find.text, self.rules)
            return
        if price and (held := coins.of_price(find, price, self.rules, self.doubts)):
            del find.figures["value"]
            yield from held
            if not find.match:
                return
        if price and find.is_coin:  # `the gold on the couch is worth 500 gp`
            find.name, find.match = f"{find.name} (not coins)", None
        count = counts.count_of(find, self.doubts, self.typed)
        if count == 0:
            find.taken = bool(find.fewer)  # none at all is said to be skipped
            return
        thing = self._described(find, count or 1, is_counted=count != 1 or find.is_counted)
        thing = counts.measured(find, thing, self.names, self.doubts)
        yield from weights.weighed(thing, self.names, self.doubts, self.weight)

    def _look_closer(self, find: Find) -> None:
        """`3 suits of chain mail` are chain mail, and `10 lb of iron` is so many pounds of iron."""
        find.name = " ".join(find.name.split())
        whose, _, thing = find.name.partition(" ")
        if not find.is_listed and self.names.knows(thing) and (owner := self.names.owner_of(whose)):
            find.owner, find.name, find.match = owner, thing, self.names.match(thing)
        by_weight = find.figures.get("weight") in find.phrase.before
        unit = find.measure.word.split()[-1] if find.measure else "pound" if by_weight else ""
        if unit and not (find.match and find.is_listed and find.match.item.per):
            goods = (self.names.match(f"{each} of {find.name}") for each in (unit, f"square {unit}"))
            find.match = next((each for each in goods if each and each.exact), find.match)
        piece, of, rest = find.name.partition(" of ")
        if of and singular(piece.casefold()) in nouns.PIECES and not find.is_listed:
            inner, is_vessel = self.names.match(rest), singular(piece.casefold()) in nouns.SMALL_VESSELS
            if inner and not inner.is_coin and (inner.exact or not is_vessel):
                find.name, find.match = rest, inner

    def _described(self, find: Find, qty: int, is_counted: bool) -> Thing:
        name, notes = find.name, list(find.notes)
        if counts.is_one_pair(find):
            name = f"pair of {name}" if is_plural(name) else name
        elif is_counted and (qty > 1 or not find.phrase.before):
            name = singular(name)
        detail = "" if any(each.taken for each in find.details) else find.detail
        if detail and not self._fits_in_name(find, name + detail):
            notes.insert(0, detail.strip(" ,"))
            detail = ""
        name = (name + (f" ({find.title})" if find.title else "") + detail)[: maxima.NAME_LENGTH].strip()
        thing = self._named(find, name, is_plain=not (detail or find.title))
        usual = self.rules.items.get(thing.item)
        stated = {key: counts.of_one(find, each, qty, self.doubts) for key, each in find.figures.items()}
        facts: dict[str, Any] = {
            key: each for key, each in stated.items() if each != getattr(usual, key, None)
        }
        worn, pinned = Mark.WORN in find.marks or None, Mark.PINNED in find.marks
        note = ", ".join(notes)[:_LONGEST_NOTE]
        return replace(thing, qty=qty, owner=find.owner, worn=worn, pinned=pinned, note=note, **facts)

    def _named(self, find: Find, name: str, is_plain: bool) -> Thing:
        """The listed thing itself, one that is like it, or one that is like nothing."""
        if not find.match:
            return Thing(name)
        if find.is_listed and is_plain:
            return find.match.thing
        like = find.match.thing.like or self.rules.find(find.match.base) or ""
        if like and "weight" not in find.figures:
            self._alike[like][name] = None
        return replace(find.match.thing, item=name, like=like)

    def _fits_in_name(self, find: Find, name: str) -> bool:
        """A thing that has a price in the catalogue, or that the party has, keeps its own name."""
        match = find.match
        is_known = match and match.exact and (match.item.value is not None or self.names.holds(find.name))
        return not (is_known or len(name) > _LONGEST_NAME or "," in find.detail or "(" in find.detail)


def _is_held(find: Find) -> bool:
    """Several containers hold something only if each of them does."""
    container = find.inside
    if not (container and container.taken) or container.phrase.money:
        return False
    is_unknown_vessel = not container.match and container.group.role is not Role.SUBJECT
    if not (container.is_container or is_unknown_vessel or find.group.owner is None):
        return False
    return not container.is_many or counts.is_for_each(find)


def _size(thing: str | Thing) -> int:
    return 1 if isinstance(thing, str) else 1 + sum(map(_size, thing.holds))
