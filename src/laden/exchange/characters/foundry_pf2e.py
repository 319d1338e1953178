"""Actors exported from Foundry VTT's pf2e system. A file has the parts of a character, and no totals."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from laden.exchange.sheets import (
    FOUNDRY_SIZES,
    Format,
    Json,
    Sheet,
    against_catalogue,
    check_depth,
    dig,
    number,
    records,
    tidy,
    title,
)
from laden.model.amounts import Amount
from laden.model.errors import BadInput
from laden.model.party import Modifier, Thing
from laden.reader.likeness import Names

_PHYSICAL = ("weapon", "armor", "shield", "equipment", "consumable", "ammo", "treasure", "backpack", "book")
_DEARER = {"large": 2, "huge": 4, "gargantuan": 8}
_COINS = ("pp", "gp", "sp", "cp")
_LIMITS = {
    "inventory.bulk.encumberedAfterAddend": "encumbered",
    "inventory.bulk.maxAddend": "maximum",
    "system.attributes.bonusEncumbranceBulk": "encumbered",
    "system.attributes.bonusLimitBulk": "maximum",
}
_SPEEDS = ("land-speed", "speed", "all-speeds")
_OF_CONCERN = re.compile(r"bulk|(?<![\w-])(land-|all-)?speed|CreatureSize|BattleForm|abilities\.str", re.I)


def recognises(data: Json) -> bool:
    """An export is stamped with its system. An actor from a compendium is known by its items."""
    if not (isinstance(data.get("items"), list) and isinstance(data.get("system"), dict)):
        return False
    if stamp := (
        dig(data, "_stats.systemId", str)
        or dig(data, "_stats.exportSource.systemId", str)
        or dig(data, "flags.exportSource.system", str)
    ):
        return stamp == "pf2e"
    return any(
        item.get("type") == "ancestry" or dig(item, "system.equipped.carryType", str)
        for item in records(data, "items")
    )


def read(data: Json, names: Names) -> list[Sheet]:
    name, is_place = title(dig(data, "name", str), "Unnamed"), data.get("type") in ("party", "loot")
    if not is_place and data.get("type") not in ("character", "npc"):
        raise BadInput("This pf2e actor is not a character, an NPC, a party or loot.")
    sheet = Sheet(name, character=True, role="place" if is_place else "carrier")
    reader = _Reader(data, names, sheet)
    if is_place:
        sheet.things = [thing for _, thing in reader.gear()]
        return [sheet]
    reader.person()
    dropped = Sheet(f"{name}'s dropped gear", character=True, role="place")
    for item, thing in reader.gear():
        (dropped if _carry(item) == "dropped" else sheet).things.append(thing)
    return [sheet, dropped]


def _part(data: Json, kind: str) -> Json:
    return next(
        (dig(item, "system", dict) for item in records(data, "items") if item.get("type") == kind), {}
    )


def _chosen(*choices: object) -> list[object]:
    """What was picked in each choice. One with a single option does not say."""
    options = ((dig(each, "selected", str), dig(each, "value", list)) for each in choices)
    return [selected or offered[0] for selected, offered in options if selected or len(offered) == 1]


def _strength(data: Json, notes: list[str]) -> int:
    """The modifier as it was typed in, or else as it was built."""
    if (typed := number(data, "system.abilities.str.mod")) is not None:
        return int(typed)
    if (score := number(data, "system.abilities.str.value")) is not None:
        return int((score - 10) // 2)
    ancestry, level = _part(data, "ancestry"), number(data, "system.details.level.value") or 1
    if not ancestry:
        notes.append("The file has no ancestry: check their Strength, size and Speed.")
    born = _chosen(*dig(ancestry, "boosts", dict).values()).count("str")
    born -= _chosen(*dig(ancestry, "flaws", dict).values()).count("str")
    if isinstance(alternate := ancestry.get("alternateAncestryBoosts"), list):
        born = alternate.count("str")
    born += dig(ancestry, "voluntary.boost", str) == "str"
    born -= dig(ancestry, "voluntary.flaws", list).count("str")
    boosts = _chosen(*dig(_part(data, "background"), "boosts", dict).values())
    boosts += _chosen(_part(data, "class").get("keyAbility"))
    build = dig(data, "system.build.attributes", dict) or dig(data, "system.build.abilities", dict)
    for step in (1, 5, 10, 15, 20):
        if step <= level:
            boosts += dig(build, f"boosts.{step}", list)
        elif step - 3 <= level and "str" in dig(build, f"boosts.{step}", list):
            notes.append(f"Left out level {step}'s Strength boost; with gradual boosts it may count already.")
    total = born + boosts.count("str")
    total = min(total, 4 + (total - 4) // 2)  # above +4, it takes two boosts to gain one
    return max(total + 1, 4) if build.get("apex") == "str" and level >= 17 else total


def _carry(item: Json) -> str:
    return dig(item, "system.equipped.carryType", str)


def _in_use(item: Json) -> bool:
    """Foundry calls everything `worn` that is not stowed, held or dropped."""
    usage, equipped = dig(item, "system.usage.value", str), dig(item, "system.equipped", dict)
    if equipped.get("invested") is False and item.get("type") != "armor":
        return False
    if item.get("type") == "backpack":
        return _carry(item) == "worn"
    if item.get("type") == "armor" or (usage.startswith("worn") and usage != "worn"):
        return _carry(item) == "worn" and dig(equipped, "inSlot", bool)
    return _carry(item) == ("worn" if usage == "worn" and item.get("type") == "equipment" else "held")


def _is_unidentified(item: Json) -> bool:
    return dig(item, "system.identification.status", str) == "unidentified"


def _name(item: Json) -> str:
    if _is_unidentified(item):
        return title(dig(item, "system.identification.unidentified.name", str), "unusual object")
    return title(dig(item, "name", str), "unnamed thing")


def _size(word: str) -> str:
    return word if word in FOUNDRY_SIZES.values() else FOUNDRY_SIZES.get(word, "")


def _qualities(system: Json) -> str:
    """Runes and a precious material, in words. Only a specific item has them in its name and price."""
    specific = dig(system, "specific", dict)
    if specific.get("value", specific):  # an old file has a flag there
        return ""
    potency = number(system, "runes.potency")
    words = [f"+{potency}"] if potency else []
    grades = {rune: int(number(system, f"runes.{rune}") or 0) for rune in ("striking", "resilient")}
    words += ({2: "greater ", 3: "major "}.get(grade, "") + rune for rune, grade in grades.items() if grade)
    words += (each for each in dig(system, "runes.property", list) if isinstance(each, str))
    if material := dig(system, "material.type", str):
        words += (f"{dig(system, 'material.grade', str) or 'low'}-grade", material.replace("-", " "))
    return re.sub("(?=[A-Z])", " ", title(" ".join(words), "")).lower()


class _Reader:
    def __init__(self, data: Json, names: Names, sheet: Sheet) -> None:
        self.data, self.names, self.rules, self.sheet = data, names, names.rules, sheet
        self.unplaced = {
            n: item for n, item in enumerate(records(data, "items")) if item.get("type") in _PHYSICAL
        }
        self.inside: dict[str, list[int]] = defaultdict(list)
        self.speed_types: set[tuple[str, bool]] = set()

    def person(self) -> None:
        ancestry, traits = _part(self.data, "ancestry"), self.sheet.traits
        speed = number(ancestry, "speed") if ancestry else number(self.data, "system.attributes.speed.value")
        size = _size(dig(ancestry, "size", str) or dig(self.data, "system.traits.size.value", str))
        strength = _strength(self.data, self.sheet.notes)
        traits.update(strength=strength, size=size or None, movement=speed, hefty_hauler=None)
        for item in records(self.data, "items"):
            slug = dig(item, "system.slug", str) or _name(item).lower().replace(" ", "-")
            if item.get("type") in _PHYSICAL:
                continue
            if slug == "hefty-hauler":
                traits["hefty_hauler"] = True
            elif slug == "unburdened-iron":
                self.sheet.modifiers.append(Modifier("armour_penalty", _name(item), times=0))
                self.sheet.notes.append(f"{_name(item)} also takes 5 ft off one other penalty: not counted.")
            elif slug != "encumbered":  # Laden works that condition out for itself
                self.sheet.modifiers += (replace(each, name=_name(item)) for each in self.effects(item))
        if traits["size"] == "medium":
            traits["size"] = None

    def effects(self, item: Json) -> list[Modifier]:
        """What an item's rule elements do to load and Speed. Any that are not plain sums are noted."""
        adds: dict[str, Amount] = defaultdict(int)
        for rule in records(item, "system.rules"):
            about = " ".join(str(rule.get(key)) for key in ("selector", "selectors", "path", "property"))
            key = dig(rule, "key", str)
            if key == "BaseSpeed":
                about = about.replace("land", "speed")
            elif key in ("CreatureSize", "BattleForm"):
                about = key
            is_moot = rule.get("ignored") or key in ("Note", "RollOption") or not _OF_CONCERN.search(about)
            if not is_moot and (rule.get("predicate") or not self.apply(item, rule, adds)):
                note = f"Left out what {_name(item)} does to Bulk, size or Speed: Laden cannot work it out."
                self.sheet.notes += [note] if note not in self.sheet.notes else []
        if adds["encumbered"] == adds["maximum"]:
            adds["bulk_bonus"] = adds.pop("encumbered")
            del adds["maximum"]
        return [Modifier(target, add=add) for target, add in adds.items() if add]

    def apply(self, item: Json, rule: Json, adds: dict[str, Amount]) -> bool:
        """Whether the rule element was understood."""
        key, value, traits = rule.get("key"), number(rule, "value"), self.sheet.traits
        selectors = dig(rule, "selector", list) or [rule.get("selector")]
        is_innate = item.get("type") not in _PHYSICAL
        if key == "CreatureSize" and is_innate:
            word = dig(rule, "value", str)
            if "rulesSelections" in word:
                choices = (dig(each, "selection", str) for each in records(item, "system.rules"))
                word = next(filter(_size, choices), "")
            traits["size"] = _size(word) or traits["size"]
            return bool(_size(word))
        if value is None:
            return False
        if key == "BaseSpeed" and is_innate:
            traits["movement"] = max(value, traits["movement"] or 0)
        elif key == "FlatModifier" and any(each in _SPEEDS for each in selectors):
            adds["movement"] += value
            kind = dig(rule, "type", str) or "untyped", value > 0
            if kind[0] != "untyped" and kind in self.speed_types:
                self.sheet.notes.append(f"{_name(item)}'s change to Speed was added, but may not stack.")
            self.speed_types.add(kind)
        elif (limit := _LIMITS.get(dig(rule, "path", str))) and rule.get("mode") in ("add", "subtract"):
            adds[limit] += value if rule["mode"] == "add" else -value
        else:
            return False
        return True

    def gear(self) -> Iterator[tuple[Json, Thing]]:
        """What is in no container, each with the item that it came from."""
        ids = {dig(item, "_id", str) for item in self.unplaced.values()} - {""}
        for index, item in self.unplaced.items():
            container = dig(item, "system.containerId", str)
            self.inside[container if container in ids else ""].append(index)
        # Whatever is still unplaced after the top level is in a ring of containers, and goes on top too.
        for index in [*self.inside.pop("", []), *self.unplaced]:
            if item := self.unplaced.pop(index, {}):
                yield from ((item, thing) for thing in self.things(item, 0))

    def things(self, item: Json, depth: int) -> Iterator[Thing]:
        check_depth(depth)
        children = [self.unplaced.pop(n, {}) for n in self.inside.pop(dig(item, "_id", str), [])]
        holds = tuple(thing for child in children if child for thing in self.things(child, depth + 1))
        qty = number(item, "system.quantity")
        qty = 1 if qty is None else math.ceil(qty)
        if qty > 0:
            thing = self.thing(item)
            worn = int(not depth and _in_use(item))
            if qty > 1 or not holds:
                yield replace(thing, qty=qty - bool(holds), worn=0 if holds else worn)
            if holds:
                yield replace(thing, worn=worn, holds=holds)
        else:
            yield from holds
        for attached in records(item, "system.subitems"):
            yield from self.things(attached, depth + 1)

    def thing(self, item: Json) -> Thing:
        """One of an item."""
        system, kind = dig(item, "system", dict), item.get("type")
        price = {coin: number(system, f"price.value.{coin}") or 0 for coin in _COINS}
        is_money = system.get("category") == "coin" or system.get("stackGroup") == "coins"
        if is_money and (coin := next((coin for coin in _COINS if price[coin] == 1), None)):
            return Thing(coin)
        per = max(number(system, "price.per") or 1, 1)
        value = tidy(Fraction(sum(price[coin] * self.rules.coins.get(coin, 0) for coin in _COINS)) / per)
        weight = self.bulk(system, "bulk.heldOrStowed", "bulk.value", "equippedBulk.value", "weight.value")
        thing = self.named(item, tidy(Fraction(weight) / per), value or None)
        if (size := _size(dig(system, "size", str))) in self.rules.tags:
            is_plain = kind != "treasure" and "magic" not in self.rules.facts(thing).tags
            dearer = _DEARER.get(size, 1) if is_plain else 1
            thing = replace(thing, tags=(*thing.tags, size), value=thing.value and thing.value * dearer)
        if kind == "backpack":
            thing = self.container(thing, system)
        return against_catalogue(self.rules, self.with_modifiers(thing, item))

    def bulk(self, system: Json, *paths: str) -> Amount:
        """The first of these figures that is there. In old files they are text, such as `L`."""
        figures = (
            Fraction(1, 10) if dig(system, path, str).upper() == "L" else number(system, path)
            for path in paths
        )
        return tidy(next((each for each in figures if each is not None), 0) * self.rules.scale)

    def named(self, item: Json, weight: Amount, value: Amount | None) -> Thing:
        """The thing as the catalogue knows it, or like what it knows, with the file's own figures."""
        name, kind = _name(item), dig(item, "type", str)
        is_armour = kind == "armor" and dig(item, "system.category", str) != "unarmored"
        sort = "armour" if is_armour else kind
        tags: tuple[str, ...] = (sort,) if sort in ("armour", "weapon", "shield", "treasure") else ()
        if _is_unidentified(item):  # under a listed name, it would take the listed price
            return Thing(f"{name} (unidentified)" if self.rules.find(name) else name, 1, weight, tags=tags)
        # The slug outlasts a translation or a pet name.
        base = self.rules.find(name) or self.rules.find(dig(item, "system.slug", str) or name) or ""
        is_listed = bool(base)
        if not base and (match := self.names.match(name.partition(" (")[0])) and not match.is_coin:
            like = match.item
            if ("armour" in like.tags, like.is_container) == (is_armour, kind == "backpack"):
                base = self.rules.find(match.base) or "" if not like.lot else ""
        listed = self.rules.facts(Thing(base or name))
        tags = tuple(tag for tag in tags if tag not in listed.tags)
        thing = Thing(name, 1, None if listed.lot else weight, value, tags=tags, like=base)
        if self.rules.find(name):
            thing = replace(thing, item=base, tags=(), like="")
        qualities = _qualities(dig(item, "system", dict)) if kind in ("weapon", "armor") else ""
        if not qualities or name.startswith("+"):
            return thing
        # Runes cost the same on any weapon or armour, so a listed one can stand in for one that is not.
        stand_in = "leather armour" if kind == "armor" else "dagger"
        is_known = is_listed and {"weapon", "armour"}.intersection(listed.tags)
        thing = replace(thing, item=title(f"{qualities} {name}", name), like=base)
        if (match := self.names.match(f"{qualities} {base if is_known else stand_in}")) and match.qualities:
            lighter = match.thing.weight if is_known else None
            thing = replace(thing, value=match.thing.value, tags=tags + match.thing.tags)
            return thing if lighter is None else replace(thing, weight=lighter)
        return thing

    def container(self, thing: Thing, system: Json) -> Thing:
        capacity = self.bulk(system, "bulk.capacity", "bulkCapacity.value")
        free = self.bulk(system, "bulk.ignored", "negateBulk.value")
        listed = self.rules.facts(thing)
        is_new = not self.rules.find(thing.item) and "backpack" not in listed.tags
        if is_new and thing.weight and number(system, "bulk.value") == 0:
            thing = replace(thing, tags=(*thing.tags, "backpack"))
        if not capacity:
            return thing if listed.is_container else replace(thing, tags=(*thing.tags, "container"))
        weightless = free >= capacity
        return replace(
            thing,
            capacity=capacity,
            scale=0 if weightless else None if listed.scale == 1 else 1,
            free=None if weightless or not (free or listed.free) else free,
        )

    def with_modifiers(self, thing: Thing, item: Json) -> Thing:
        """The file's word on a figure replaces the catalogue's, so that nothing counts twice."""
        own = self.effects(item) if self.sheet.role == "carrier" else []
        if dig(item, "system.apex.attribute", str) == "str" and dig(item, "system.apex.selected", bool):
            own.append(Modifier("strength", add=1, at_least=4))
        penalty = number(item, "system.speedPenalty") or number(item, "system.speed.value") or 0
        slows = max(penalty, -penalty)
        if item.get("type") == "armor":
            needs = number(item, "system.strength") or number(item, "system.strength.value") or 0
            needs = (needs - 10) // 2 if needs >= 10 else needs  # a score, before the remaster
            own += (Modifier("armour_strength", add=needs), Modifier("armour_slows", add=slows))
            if "assisting" in dig(item, "system.runes.property", list):
                own.append(Modifier("bulk_bonus", add=1))
        elif slows:
            own.append(Modifier("movement", add=-slows))
        listed, targets = self.rules.facts(thing).modifiers, {each.target for each in own}
        off = [replace(each, off=True) for each in listed if each.target in targets and each not in own]
        return replace(thing, modifiers=(*off, *(each for each in own if each.add and each not in listed)))


FORMAT = Format("foundry-pf2e", "Foundry pf2e", recognises, lambda _: "pathfinder-2e", read)
