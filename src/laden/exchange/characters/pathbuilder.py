"""Pathbuilder 2e's JSON. It names things and gives no Bulk or price, so those come from the catalogue."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from laden.engine.figures import figures
from laden.exchange.sheets import SIZES, Format, Json, Sheet, check_depth, dig, number, records, title
from laden.model.amounts import Amount
from laden.model.errors import BadInput, listed
from laden.model.party import Carrier, Entry, Modifier, Thing
from laden.reader.likeness import Names
from laden.rules.names import fold

_NOT_THINGS = ("unarmored", "fist")
_GRANTS = {
    fold(name): modifier
    for name, modifier in {
        "boots of bounding": Modifier("movement", add=5),
        "greater boots of bounding": Modifier("movement", add=10),
        "sandals of the stag": Modifier("movement", add=5),
        "belt of giant strength": Modifier("strength", add=1, at_least=4),
        "bracers of strength": Modifier("strength", add=1, at_least=4),
    }.items()
}
"""Things whose effect Pathbuilder has put in its totals already."""


def recognises(data: Json) -> bool:
    build = dig(data, "build", dict)
    return "abilities" in build and "ancestry" in build


def read(data: Json, names: Names) -> list[Sheet]:
    build = dig(data, "build", dict)
    score = number(build, "abilities.str")
    if score is None:
        raise BadInput("This Pathbuilder character has no Strength score.")
    sheet = Sheet(title(dig(build, "name", str), "Unnamed"), character=True, role="carrier")
    feats = {fold(feat[0]) for feat in _lists(build, "feats")}
    size = dict[Amount | None, str](enumerate(SIZES)).get(number(build, "size"), "medium")
    sheet.traits = {
        "strength": int((score - 10) // 2),
        "size": None if size == "medium" else size,
        "hefty_hauler": fold("Hefty Hauler") in feats or None,
    }
    if fold("Unburdened Iron") in feats:
        sheet.modifiers.append(Modifier("armour_penalty", "Unburdened Iron", times=0))
        sheet.notes.append("Unburdened Iron also takes 5 ft off one other penalty: not counted.")
    reader = _Reader(build, names, sheet)
    sheet.things = [*reader.arms(), *reader.equipment(), *_coins(build)]
    reader.without_gear()
    if reader.guesses:
        sheet.notes.append(f"Pathbuilder gives no Bulk, so Laden weighed {listed(reader.guesses)}.")
    for pet in (*records(build, "pets"), *records(build, "familiars")):
        sheet.notes.append(f"Left out {title(dig(pet, 'name', str), 'a companion')}, and any gear of theirs.")
    return [sheet]


def _lists(build: Json, key: str) -> list[list[str]]:
    """Feats and equipment are lists that start with a name."""
    found = (row for row in dig(build, key, list) if isinstance(row, list) and row)
    return [[str(cell).encode(errors="replace").decode() for cell in row] for row in found]


def _count(row: Json, key: str, default: int) -> int:
    count = number(row, key)
    return default if count is None else math.ceil(count)


def _coins(build: Json) -> list[Thing]:
    purse = dig(build, "money", dict) or build  # old files have them at the top
    return [Thing(coin, qty) for coin in ("pp", "gp", "sp", "cp") if (qty := _count(purse, coin, 0)) > 0]


def _grade_first(name: str) -> str:
    return re.sub(r"^(.*) \((.*)\)$", r"\2 \1", name)


def _qualities(row: Json) -> str:
    """Runes and a precious material, in words. `display` has them too, but may be the player's own text."""
    potency = _count(row, "pot", 0)
    runes = [re.sub("(?=[A-Z])", " ", dig(row, key, str)) for key in ("str", "res")]
    more = [dig({"text": each}, "text", str) for each in (*dig(row, "runes", list), row.get("mat"))]
    words = [f"+{potency}" if potency > 0 else "", *runes, *(_grade_first(title(each, "")) for each in more)]
    return title(" ".join(words), "").lower()


class _Reader:
    def __init__(self, build: Json, names: Names, sheet: Sheet) -> None:
        self.build, self.names, self.rules, self.sheet = build, names, names.rules, sheet
        self.guesses: dict[str, None] = {}

    def thing(self, name: str, qty: int = 1) -> Thing:
        """What is like nothing in the catalogue has no weight, and the import asks for one."""
        match = self.names.match(name)
        if not (match and match.exact):
            match = self.names.match(name.partition(" (")[0])
            if not (match and (base := self.rules.find(match.base))) or match.is_coin:
                return Thing(name, qty)
            self.guesses[f"{name} as {base}"] = None
            return replace(match.thing, item=name, qty=qty, like=base, value=None)
        return replace(match.thing, qty=qty)

    def arms(self) -> Iterator[Thing]:
        # A combination weapon is listed once for each way to use it.
        weapons = [dig(row, "name", str) for row in records(self.build, "weapons")]
        twins = {name.replace(" - Melee", " - Ranged") for name in weapons if name.endswith(" - Melee")}
        for key in ("weapons", "armor"):
            for row in records(self.build, key):
                name, qty = title(dig(row, "name", str), "unnamed thing"), _count(row, "qty", 1)
                is_none = name.lower() in _NOT_THINGS or dig(row, "display", str) == "Unarmored"
                if qty > 0 and not is_none and name not in twins and row.get("prof") != "unarmed":
                    name = name.removesuffix(" - Melee").removesuffix(" - Ranged")
                    thing = self.armour(name, row) if key == "armor" else self.thing(name)
                    yield replace(self.with_runes(thing, _qualities(row)), qty=qty)

    def armour(self, name: str, row: Json) -> Thing:
        base = self.rules.find(name)  # `Hide` and `Leather` can only be armour here
        thing = replace(Thing(base) if base else self.thing(name), worn=int(dig(row, "worn", bool)))
        if row.get("prof") in ("light", "medium", "heavy") and "armour" not in self.rules.facts(thing).tags:
            self.sheet.notes.append(f"{name} is not listed, so any penalty to Speed stays if it comes off.")
            thing = replace(thing, tags=(*thing.tags, "armour"))
        if fold("assisting") in fold(_qualities(row)).split():
            thing = replace(thing, modifiers=(*thing.modifiers, Modifier("bulk_bonus", add=1)))
        return thing

    def with_runes(self, thing: Thing, qualities: str) -> Thing:
        if not qualities:
            return thing
        base = thing.like or self.rules.find(thing.item) or ""
        thing = replace(thing, item=title(f"{qualities} {thing.item}", thing.item), like=base)
        if self.names.holds(thing.item) and not base and (known := self.names.match(thing.item)):
            return replace(known.thing, worn=thing.worn)
        match = self.names.match(f"{qualities} {base}") if base else None
        if not (match and match.qualities and match.base == base):
            return thing
        made = match.thing
        return replace(thing, weight=made.weight, value=made.value, tags=thing.tags + made.tags)

    def equipment(self) -> list[Thing]:
        containers = dig(self.build, "equipmentContainers", dict)
        inside: dict[str, list[Thing]] = defaultdict(list)
        for name, *rest in _lists(self.build, "equipment"):
            where = next((cell for cell in rest if cell in containers), "")
            if (qty := _count({"qty": next(iter(rest), 1)}, "qty", 1)) > 0:
                thing = self.thing(title(name, "unnamed thing"), qty)
                inside[where].append(replace(thing, worn=False) if "Not Invested" in rest else thing)
        held: dict[str, list[tuple[str, Thing]]] = defaultdict(list)
        for key in [key for key in containers if key and key in inside]:
            others = {where: things for where, things in sorted(inside.items()) if where != key}
            where, container = self.container(containers[key], others)
            held[where].append((key, container))

        def contents(where: str, depth: int) -> list[Thing]:
            check_depth(depth)
            filled = [replace(bag, holds=tuple(contents(key, depth + 1))) for key, bag in held.pop(where, [])]
            return filled + inside.pop(where, [])

        things = contents("", 0)
        while held:  # containers in a ring go on top
            things += contents(next(iter(held)), 0)
        return things

    def container(self, about: object, others: dict[str, list[Thing]]) -> tuple[str, Thing]:
        """A container is only a heading. Its own row has no link to it: take that out, and say from where."""
        name = title(dig(about, "containerName", str), "container")
        is_magic, is_backpack = dig(about, "bagOfHolding", bool), dig(about, "backpack", bool)

        def is_its_kind(thing: Thing) -> bool:
            item = self.rules.facts(thing)
            return item.scale == 0 if is_magic else is_backpack and "backpack" in item.tags

        base = self.rules.find(name) or ""
        candidates = [(where, thing) for where, things in others.items() for thing in things]
        named = [each for each in candidates if fold(each[1].item) == fold(base or name)]
        where, found = next(iter(named or (each for each in candidates if is_its_kind(each[1]))), ("", None))
        is_listed = bool(base) and self.rules.items[base].is_container
        if found:
            others[where].remove(found)
            others[where] += [replace(found, qty=found.qty - 1)] if found.qty > 1 else []
            thing = replace(found, qty=1)
        elif is_magic or is_backpack or is_listed:
            base = base if is_listed else self.rules.find("spacious pouch" if is_magic else "backpack") or ""
            thing = Thing(base) if is_listed else Thing(name, like=base)
            self.sheet.notes.append(f"{name} holds things but is not in the gear: added it, as {base}.")
        else:
            thing = Thing(name, weight=0)
            self.sheet.notes.append(f"{name} holds things but is not in the gear: it has no Bulk of its own.")
        if is_magic and self.rules.facts(thing).scale:
            thing = replace(thing, scale=0)
        return where, thing if self.rules.facts(thing).is_container else replace(thing, tags=("container",))

    def without_gear(self) -> None:
        """Pathbuilder's Strength and Speed have armour and magic items in them. Ours are from before."""
        traits, things = self.sheet.traits, self.sheet.things
        worn = tuple(Entry(each.item, like=each.like, worn=1) for each in things if each.worn)
        strength = {"strength": traits["strength"]}
        person = Carrier("them", traits=strength, modifiers=tuple(self.sheet.modifiers), gear=worn)
        bonus = number(self.build, "attributes.speedBonus") or 0
        bonus += figures(self.rules, person)[0].get("armour_penalty", 0)
        for index, thing in enumerate(things):
            grant = _GRANTS.get(fold(thing.item))
            if not grant or thing.worn is False:
                continue
            if grant.target == "movement" and bonus >= grant.add:
                bonus -= grant.add
            elif grant.target == "strength" and (built := self.built_strength()) < traits["strength"]:
                traits["strength"] = built
            else:
                continue
            own = () if grant in self.rules.facts(thing).modifiers else (grant,)
            things[index] = replace(thing, worn=1, modifiers=own)
        speed = number(self.build, "attributes.speed")
        traits["movement"] = None if speed is None else max(speed + bonus, 0)

    def built_strength(self) -> int:
        """The modifier from boosts and flaws alone."""
        parts = dig(self.build, "abilities.breakdown", dict)
        if not parts:
            return int(self.sheet.traits["strength"]) - 1
        keys = ("ancestryFree", "ancestryBoosts", "backgroundBoosts", "classBoosts")
        levels = dig(parts, "mapLevelledBoosts", dict)
        lists = [*(dig(parts, key, list) for key in keys), *(dig(levels, key, list) for key in levels)]
        total = sum(each.count("Str") for each in lists) - dig(parts, "ancestryFlaws", list).count("Str")
        return min(total, 4 + (total - 4) // 2)  # above +4, it takes two boosts to gain one


FORMAT = Format("pathbuilder", "Pathbuilder 2e", recognises, lambda _: "pathfinder-2e", read)
