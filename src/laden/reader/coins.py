"""From a sum of money to the coins that it is."""

from msgspec.structs import replace

from laden.model.amounts import Amount
from laden.model.errors import BadInput, quoted
from laden.model.party import Thing
from laden.reader import nouns
from laden.reader.doubts import SKIP, Doubts
from laden.reader.finds import Find
from laden.reader.phrases import Figure
from laden.reader.tokens import Token
from laden.rules.names import singular
from laden.rules.ruleset import Rules


def of_sum(money: Token, rules: Rules, doubts: Doubts) -> list[Thing]:
    """Asks whatever is not known of it, and is empty until then. Raises BadInput if no coins can make it."""
    about, count, coin = money.word, money.amount, money.unit
    if not rules.coins:
        raise BadInput(f"{rules.file.name} has no coins. Give {quoted(about)} as a thing's worth.")
    if money.doubt == "range":
        doubts.assume_low_end(about)
    if money.is_unsure:
        count = doubts.count(about, f"How many coins does {quoted(about)} come to, in all?")
    coin = coin or doubts.choose(about, f"Which coins are {quoted(about)}?", *rules.coins, SKIP)
    if not count or coin in ("", SKIP):
        return []
    return of_worth(count * rules.coins[coin], coin, about, rules)


def of_worth(worth: Amount, coin: str, about: str, rules: Rules) -> list[Thing]:
    """As many of one coin as go into it, and smaller ones for the rest. Raises BadInput if none do."""
    count, odd = divmod(worth, rules.coins[coin])
    change, rest = rules.coinage.counted_out(odd)
    if rest:
        raise BadInput(f"{quoted(about)} cannot be made of whole coins.")
    return [Thing(name, int(n)) for name, n in [(coin, count), *change.items()] if n]


def of_find(find: Find, money: Token, rules: Rules, doubts: Doubts) -> list[Thing]:
    """Old coins that are worth more than their face are things like those coins."""
    coins = of_sum(money, rules, doubts)
    if not (price := find.figures.get("value")):
        return coins
    name = singular(find.passage.text[money.start : money.end].partition(" ")[2] or money.unit)
    name += " (rare)" if rules.find(name) else ""
    return [Thing(name, each.qty, value=price.amount, like=each.item) for each in coins]


def named_by(find: Find, price: Figure) -> str:
    """The coin of `250 gp in silver`, `250 gp in old coins` or `gold coins worth 250 gp`, if it is one."""
    if find.count or not (price in find.phrase.before or find.name.casefold().endswith("coins")):
        return ""
    if find.match and find.is_coin:
        return find.match.base
    return price.tokens[0].unit if singular(find.name.casefold().split()[-1]) in nouns.MONEY else ""


def of_price(find: Find, price: Figure, rules: Rules, doubts: Doubts) -> list[Thing]:
    """The coins that a price turns out to be, where the text does not say and the answer does."""
    question = f"In {quoted(find.text)}, is {price.words} a price, or coins?"
    if price.stated or find.is_treasure or doubts.choose(find.text, question, "price", "coins") != "coins":
        return []
    times = int(find.number) if price.spread == "each" else 1
    coins = [coin for token in price.tokens for coin in of_sum(token, rules, doubts)]
    return [replace(coin, qty=coin.qty * times) for coin in coins]
