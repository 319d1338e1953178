"""The small words of English that hold a treasure text together, by the part that each plays."""

from enum import Enum, auto


class Kind(Enum):
    """What a token is."""

    NONE = auto()
    WORD = auto()
    NAME = auto()  # a listed name, or one in quotes, whatever words are in it
    NUMBER = auto()
    DICE = auto()
    TIMES = auto()
    MONEY = auto()
    WEIGHT = auto()
    MEASURE = auto()
    ASIDE = auto()
    # Before a noun
    A = auto()
    THE = auto()
    SOME = auto()
    NO = auto()
    IT = auto()
    THEY = auto()
    # Around a figure
    WORTH = auto()
    WEIGHS = auto()
    EACH = auto()
    TOTAL = auto()
    # Between phrases
    OF = auto()
    COMMA = auto()
    AND = auto()
    OR = auto()
    COLON = auto()
    CLAUSE = auto()
    STOP = auto()
    WHICH = auto()
    WITH = auto()
    SHOWING = auto()
    AT = auto()
    FOR = auto()
    HOLDING = auto()
    HAS = auto()
    IS = auto()
    DOES = auto()  # any other verb
    PAYS = auto()
    FILLER = auto()


def words(text: str) -> frozenset[str]:
    """Some words; an underscore joins the words of one wording."""
    return frozenset(each.replace("_", " ") for each in text.split())


_AUXILIARIES = "can could will would may might must should does do did cannot can't doesn't don't won't"
_CLASSES = {
    Kind.A: "a an another",
    Kind.THE: "the this these those his her its their my our your both",
    Kind.SOME: """some several many numerous various assorted a_few few a_handful_of a_number_of a_variety_of
        dozens_of hundreds_of thousands_of lots_of a_lot_of plenty_of an_assortment_of a_bunch_of""",
    Kind.NO: "no none nothing neither any",
    Kind.IT: "it he she him",
    Kind.THEY: "they them we you i anyone someone everyone the_rest the_others the_remainder",
    Kind.WORTH: """worth value valued values price priced cost costs costing appraised fetch fetches fetching
        be_sold sell_for sells_for selling_for sellable saleable @ val""",
    Kind.WEIGHS: "weighs weigh weighing weight wt counts encumbrance encumbrance_rating encumbrance_value",
    Kind.EACH: "each ea apiece a_piece per_piece per_item per_gem each_one every",
    Kind.TOTAL: """total in_all in_total altogether all_together all_told together combined collectively
        totalling totaling totals for_the_lot for_the_set for_the_pair for_all as_a_set as_a_pair
        subtotal""",
    Kind.OF: "of",
    Kind.AND: """and & + plus along_with together_with as_well_as mixed_with mixed_in_with in_addition_to
        alongside and_also""",
    Kind.OR: "or",
    Kind.CLAUSE: """; | if when while but because although though however unless once until so then where
        except whereas since""",
    Kind.WHICH: "which that who whose such_as",
    Kind.WITH: "with set_with bearing featuring made_of made_from",
    Kind.SHOWING: "depicting showing portraying representing resembling shaped_like in_the_shape_of like as",
    Kind.AT: """in inside within into on upon onto atop under underneath beneath below above behind beside
        near at among amongst amid amidst around between against across over from by to through throughout
        next_to on_top_of out_of off up down outside along during after before without""",
    Kind.FOR: "for per than",
    Kind.HOLDING: """containing holding carrying wearing filled_with full_of stuffed_with packed_with
        loaded_with brimming_with overflowing_with including consisting_of comprising inside_which in_which
        within_which inside_of_which concealing hiding storing""",
    Kind.HAS: """contains contain contained holds hold held has have had carries carry carried wears wear
        wore keeps keep kept includes include included consists_of consist_of comprises amounts_to amount_to
        acquires acquire acquired find finds finding found discover discovers discovered reveals reveal
        revealed yields yield turns_up turn_up uncovers uncover unearths unearth notices notice spots spot
        recover recovers recovered retrieve retrieves hides hide hid conceals conceal stores stashed stashes
        possesses owns wields clutches grips guards houses looted gained gain gains got get gets receive
        receives received took take takes obtained collect collects collected amassed accumulated gather
        gathered gives give are_given is_given picked_up earn earned awards awarded rewarded armed_with
        equipped_with""",
    Kind.IS: """is are was were be been lies lie lay rests rest sits sit stands stand hangs hang remains
        remain dangles dangle gleams glints leans there there's isn't aren't""",
    Kind.DOES: _AUXILIARIES,
    Kind.PAYS: """pay pays paid paying offer offers offered offering promise promises promised owe owes owed
        demand demands demanded ask asks asked charge charged bribe bribes spend spends spent buy buys bought
        purchase purchased sell sells sold gave lost lose loses donated wager bet fee fine_of toll ransom
        bounty debt wage wages salary chance""",
    Kind.FILLER: """also only just still even here now too very rather quite fairly approximately approx
        roughly nearly almost about up_to at_least exactly currently actually easily as_well all additionally
        finally in_addition further not never yet already otherwise perhaps etc away aside ~""",
}
CLASSES = {wording: kind for kind, text in _CLASSES.items() for wording in words(text)}
LONGEST_WORDING = max(wording.count(" ") for wording in CLASSES) + 1
FIRST_WORDS = frozenset(wording.split()[0] for wording in CLASSES)
VERBS = frozenset({Kind.HAS, Kind.IS, Kind.DOES, Kind.PAYS})

AUXILIARIES = words(_AUXILIARIES)
SUBJECTS = words("he she they we you who")
CONTRACTED = words("it's they're he's she's")
CARRYING = words("wears wear carries carry wields clutches")
VAGUE_VERBS = words("has have had get gets gain gains take takes give gives keep")
NOT_THERE = words("""like resembling for than without depicting depicts depict showing portraying
    portrays representing shaped_like such_as""")
"""What follows one of these is only spoken of."""
BESIDE = words("beside next_to near among amongst amid amidst")
IMPERSONAL = words("it they them")
PRONOUNS_TOO = words("this these those both another")
ACTIONS = words("""acquire adorn allow appear appreciate arrive attack bear become begin believe belong bring
    come consider create decorate depict describe die disappear emerge enter examine explain fall fill fit
    float follow function give glitter glow go grant grow identify illustrate know lead learn leave let
    locate look loot make materialize mean move need occupy open protrude provide radiate reach read realize
    recognize remove represent require resemble return say search see seem sell serve shine show sift sleep
    sparkle speak succeed surround tell think try turn unlock use want""")
"""Verbs that are seldom nouns. Others are known only by what stands around them."""
THIRD_PERSONS = frozenset(verb + "s" for verb in ACTIONS) | words("goes reaches searches identifies occupies")
NOT_ADVERBS = words("""holy unholy jelly belly butterfly dragonfly firefly family assembly supply lily holly
    gnarly curly woolly ghostly deadly costly lovely ugly scaly sickly kingly queenly princely priestly""")
ADJECTIVE_ENDINGS = ("ed", "ous", "ful", "ish", "ly", "cine", "ive", "less", "like")
ROUGHLY = words("around over any")
TITLES = words("st mt mr mrs dr")
SHORTENED = words("p pg pp no lvl approx")

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 3)
}
MULTIPLES = {"dozen": 12, "score": 20, "hundred": 100, "thousand": 1000, "million": 10**6, "k": 1000}
ONE_OF_THEM = words("first second third fourth fifth sixth last other largest smallest")

WEIGHT_UNITS = {"pound": "lb", "lbs": "lb", "ounce": "oz", "kilogram": "kg", "kilo": "kg", "gram": "g"}
MEASURES = {
    word: (dimension, size)
    for dimension, size, text in (
        ("inches", 1, 'inch inches "'),
        ("inches", 12, "ft foot feet '"),
        ("inches", 36, "yard yards yd square_yard square_yards"),
        ("inches", 40, "m metre metres meter meters"),  # as the translated books have it: 15 m is 50 ft
        ("days", 1, "day days day's days' use uses"),
        ("days", 7, "week weeks week's weeks'"),
        ("pints", 1, "pint pints"),
        ("pints", 8, "gallon gallons"),
    )
    for word in words(text)
}
DIMENSIONS = words("long tall high wide across thick deep square diameter")
COIN_WORDS = words("coin coins piece pieces")
COIN_SYMBOLS = words("cp sp ep gp pp")
"""These are money even in a game that has other coins."""
COIN_NICKNAMES = words("crowns marks dragons sovereigns ducats florins pennies shillings nobles crescents")

SCORES = words("dc ac hp cr str dex con int wis cha")
NUMBERED = SCORES | words("""level lvl ilvl ilv rank page p pg pp dmg phb area areas room rooms appendix
    type tier no # session chapter table size grade""")  # fmt: skip
"""A number after one of these is a label, not a count."""
GONE = words("sold spent used consumed lost returned destroyed gone eaten drunk given traded discarded")
IN_USE = words("worn equipped wielded")
PARTICIPLES = words("""hidden bound made woven sewn strewn worn torn stuck hung slung wrought written cut
    inlaid inset built sunk frozen left taken stolen thrown laid spread set loose lying caught hewn shown
    seen given brought drawn broken kept held""")


def is_participle(word: str) -> bool:
    """`hidden`, `carved`, `lying`: by the word list or by its ending."""
    has_ending = (len(word) > 4 and word.endswith("ed")) or (len(word) > 5 and word.endswith("ing"))
    return has_ending or word in PARTICIPLES
