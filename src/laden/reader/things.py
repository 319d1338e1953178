"""From the finds that are treasure to things, each inside what holds it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from laden.model import maxima
from laden.model.amounts import Amount
from laden.model.errors import BadInput, listed, quoted
from laden.model.party import Thing
from laden.reader import counts, nouns
from laden.reader.doubts import SKIP, Doubts
from laden.reader.english import Kind
from laden.reader.finds import Find, Mark, Role
from laden.reader.lexer import tokens
from laden.reader.likeness import Names
from laden.reader.phrases import Figure
from laden.reader.tokens import Token
from laden.rules import packs
from laden.rules.entries import near_names, needs_weight
from laden.rules.names import is_plural, singular

_LONGEST_NAME = 60
_LONGEST_NOTE = 500
_MOST_HINTS = 5
_TOO_MANY_TO_ASSUME = 10


class Maker:
    """`weight` is for things that are like nothing."""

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

    def spelled_out(self, thing: Thing) -> tuple[Thing, ...]:
        """A thing that a program gave. One that the party already has need not be weighed again."""
        if not needs_weight(self.rules, thing):
            return (thing,)
        if (match := self.names.match(thing.item)) and match.exact:
            held, value = match.thing, match.thing.value if thing.value is None else thing.value
            return (replace(thing, item=held.item, like=held.like, weight=held.weight, value=value),)
        return tuple(self._weighed(thing))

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
        if depth >= maxima.DEPTH:
            raise BadInput(f"Containers may nest at most {maxima.DEPTH} deep.")
        times = 1 if _is_held(find) else counts.bearers(find, self.doubts)
        holds = self._contents(find, depth + 1)
        if times == 0:
            return
        made = self._coins(find, find.phrase.money) if find.phrase.money else list(self._thing(find))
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

    # Money

    def coins(self, money: Token) -> list[Thing]:
        """A sum of money as coins, asking whatever is not known of it."""
        about, count, coin = money.word, money.amount, money.unit
        if not self.rules.coins:
            raise BadInput(f"{self.rules.file.name} has no coins. Give {quoted(about)} as a thing's worth.")
        if money.doubt == "range":
            self.doubts.assume(f"{quoted(about)} is taken at its low end.")
        if money.is_unsure:
            count = self.doubts.count(about, f"How many coins does {quoted(about)} come to, in all?")
        coin = coin or self.doubts.choose(about, f"Which coins are {quoted(about)}?", *self.rules.coins, SKIP)
        if not count or coin in ("", SKIP):
            return []
        return self._in_coins(count * self.rules.coins[coin], coin, about)

    def _coins(self, find: Find, money: Token) -> list[Thing]:
        coins = self.coins(money)
        if price := find.figures.get("value"):  # old coins, worth more than their face
            name = singular(find.passage.text[money.start : money.end].partition(" ")[2] or money.unit)
            name += " (rare)" if self.rules.find(name) else ""
            return [Thing(name, each.qty, value=price.amount, like=each.item) for each in coins]
        return coins

    def _in_coins(self, worth: Amount, coin: str, about: str) -> list[Thing]:
        count, odd = divmod(worth, self.rules.coins[coin])
        change, rest = self.rules.coinage.counted_out(odd)
        if rest:
            raise BadInput(f"{quoted(about)} cannot be made of whole coins.")
        return [Thing(name, int(n)) for name, n in [(coin, count), *change.items()] if n]

    def _coin_named(self, find: Find, price: Figure) -> str:
        """The coin of `250 gp in silver`, `250 gp in old coins` or `gold coins worth 250 gp`."""
        if find.count or not (price in find.phrase.before or find.name.casefold().endswith("coins")):
            return ""
        if find.match and find.match.is_coin:
            return find.match.base
        return price.tokens[0].unit if singular(find.name.casefold().split()[-1]) in nouns.MONEY else ""

    def _turns_out_coins(self, find: Find, price: Figure) -> bool:
        if price.stated or find.is_treasure:
            return False
        question = f"In {quoted(find.text)}, is {price.words} a price, or coins?"
        return self.doubts.choose(find.text, question, "price", "coins") == "coins"

    # Things

    def _thing(self, find: Find) -> Iterator[Thing]:
        self._look_closer(find)
        if find.part_of and (whole := find.part_of.figures.get("value")) and whole.spread != "all":
            find.figures.setdefault("value", replace(whole, spread="each", stated=True))
        price = find.figures.get("value")
        if price and (coin := self._coin_named(find, price)):
            yield from self._in_coins(price.amount, coin, find.text)
            return
        if price and self._turns_out_coins(find, price):
            del find.figures["value"]
            times = int(find.number) if price.spread == "each" else 1
            coins = [coin for token in price.tokens for coin in self.coins(token)]
            yield from (replace(coin, qty=coin.qty * times) for coin in coins)
            if not find.match:
                return
        if price and find.match and find.match.is_coin:  # `the gold on the couch is worth 500 gp`
            find.name, find.match = f"{find.name} (not coins)", None
        count = counts.count_of(find, self.doubts, self.typed)
        if count == 0 and find.number == 0 and not (find.count and find.count.is_unsure):
            find.taken = False  # so that it is said to be skipped
        elif count is None or count > 0:
            thing = self._described(
                find, count or 1, is_counted=count is None or find.is_counted or count > 1
            )
            yield from self._weighed(counts.measured(find, thing, self.names, self.doubts))

    def _look_closer(self, find: Find) -> None:
        """`3 suits of chain mail` are chain mail, and `10 lb of iron` is so many pounds of iron."""
        find.name = " ".join(find.name.split())
        is_exact = bool(find.match and find.match.exact)
        whose, _, thing = find.name.partition(" ")
        if not is_exact and self.names.knows(thing) and (owner := self.names.owner_of(whose)):
            find.owner, find.name, find.match = owner, thing, self.names.match(thing)
        by_weight = find.figures.get("weight") in find.phrase.before
        unit = find.measure.word.split()[-1] if find.measure else "pound" if by_weight else ""
        if unit and not (is_exact and find.match and find.match.item.per):
            goods = (self.names.match(f"{each} of {find.name}") for each in (unit, f"square {unit}"))
            find.match = next((each for each in goods if each and each.exact), find.match)
        piece, of, rest = find.name.partition(" of ")
        if of and singular(piece.casefold()) in nouns.PIECES and not (find.match and find.match.exact):
            inner, is_vessel = self.names.match(rest), singular(piece.casefold()) in nouns.SMALL_VESSELS
            if inner and not inner.is_coin and (inner.exact or not is_vessel):
                find.name, find.match = rest, inner

    def _described(self, find: Find, qty: int, is_counted: bool) -> Thing:
        name, match, notes = find.name, find.match, list(find.notes)
        if counts.is_one_pair(find):
            name = f"pair of {name}" if is_plural(name) else name
        elif is_counted and (qty > 1 or not find.phrase.before):
            name = singular(name)
        detail = "" if any(each.taken for each in find.details) else find.detail
        if detail and not self._fits_in_name(find, name + detail):
            notes.insert(0, detail.strip(" ,"))
            detail = ""
        name = (name + (f" ({find.title})" if find.title else "") + detail)[: maxima.NAME_LENGTH].strip()
        if not match:
            thing = Thing(name)
        elif match.exact and not (detail or find.title):
            thing = match.thing
        else:
            thing = replace(
                match.thing, item=name, like=match.thing.like or self.rules.find(match.base) or ""
            )
            if thing.like and "weight" not in find.figures:
                self._alike[thing.like][name] = None
        usual = self.rules.items.get(thing.item)
        facts: dict[str, Any] = {
            key: figure
            for key, each in find.figures.items()
            if (figure := counts.of_one(find, each, qty, self.doubts)) != getattr(usual, key, None)
        }
        worn, pinned = Mark.WORN in find.marks or None, Mark.PINNED in find.marks
        return replace(
            thing,
            qty=qty,
            owner=find.owner,
            worn=worn,
            pinned=pinned,
            note=", ".join(notes)[:_LONGEST_NOTE],
            **facts,
        )

    def _fits_in_name(self, find: Find, name: str) -> bool:
        """A thing that has a price in the catalogue, or that the party has, keeps its own name."""
        match = find.match
        is_known = match and match.exact and (match.item.value is not None or self.names.holds(find.name))
        return not (is_known or len(name) > _LONGEST_NAME or "," in find.detail or "(" in find.detail)

    def _weighed(self, thing: Thing) -> Iterator[Thing]:
        """What is like nothing takes the game's default weight, or the one given, or is asked about."""
        rules, name = self.rules, thing.item
        is_default = not (thing.like or thing.weight is not None or thing.tags or rules.find(name))
        if not (needs_weight(rules, thing) or (is_default and thing.qty >= _TOO_MANY_TO_ASSUME)):
            if is_default:
                weight = rules.weight_text(rules.facts(thing).weight)
                self.doubts.assume(f"{quoted(name)} is not listed, so it counts {weight}.")
            yield thing
        elif (answer := self.doubts.answer("weight", name)).casefold() != SKIP:
            if value := self.doubts.answer("value", name):
                thing = replace(thing, value=rules.value(value))
            yield self._answered(thing, answer)

    def _answered(self, thing: Thing, answer: str) -> Thing:
        said = tokens(answer, self.names)
        like = self.rules.find(
            " ".join(each.word for each in said if each.kind not in (Kind.SHOWING, Kind.A))
        )
        if said and like:
            return replace(thing, like=like)
        figure = said[0].amount if len(said) == 1 and said[0].kind in (Kind.NUMBER, Kind.WEIGHT) else None
        try:
            weight = self.rules.weight(answer or self.weight) if figure is None else figure
            if weight and thing.qty > 1:
                each, whole = (self.rules.weight_text(weight * n) for n in (1, thing.qty))
                label = self.rules.label(thing.item, thing.qty)
                self.doubts.assume(f"The weight is for each one: {label} at {each} come to {whole}.")
            return replace(thing, weight=weight)
        except BadInput:
            hint = near_names(self.rules, thing.item) if len(self.doubts.queries) < _MOST_HINTS else ""
            problem = f"{quoted(thing.item)} is not in the catalogue, so it needs a weight."
            self.doubts.ask("weight", thing.item, problem + hint)
            return thing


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
