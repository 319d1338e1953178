"""What English knows of things, whatever the game: a ruby is a gem, and a bed is furniture."""

from laden.reader.english import words

# A thing that the catalogue lacks is like the nearest sort that it lists.
_SORTS = {
    "gem": """gemstone jewel precious_stone semiprecious_stone ornamental_stone agate alexandrite amber
        amethyst aquamarine aventurine azurite beryl bloodstone carbuncle carnelian cat's_eye chalcedony
        chrysoberyl chrysoprase citrine coral corundum diamond emerald garnet hematite iolite jacinth jade
        jasper jet lapis lapis_lazuli malachite moonstone obsidian onyx opal pearl peridot quartz
        rhodochrosite rock_crystal ruby sapphire sard sardonyx spinel sunstone tanzanite tiger_eye
        tiger's_eye tigereye topaz tourmaline turquoise zircon crystal""",
    "jewellery": """amulet anklet armband armlet bangle bead bracelet brooch buckle cameo charm choker
        circlet clasp collar coronet crown cufflink diadem earring gold_chain golden_chain silver_chain
        platinum_chain hairpin locket medal medallion necklace pendant periapt pin ring scarab signet
        string_of_pearls strand_of_pearls stud talisman tiara torc torque""",
    "ring": "gold_band silver_band wedding_band",
    "art object": """art_piece objet_d'art bowl candlestick censer chalice comb cup decanter dish figurine
        goblet hairbrush hand_mirror mask music_box nameplate statuette platter snuffbox gold_plate
        silver_plate""",
    "trinket": """badge bauble button die feather fork handkerchief marble quill ribbon scarf spoon thimble
        token tooth whistle""",
    "potion": "draught elixir philter philtre tonic",
    "scroll": "spell_scroll",
    "letter": "contract deed document map note page",
    "book": "codex diary grimoire journal ledger logbook manual notebook spellbook tome volume",
    "box": "case casket coffer lockbox tin",
    "scroll case": "tube",
    "breastplate": "cuirass",
    "chest": "footlocker strongbox trunk",
    "pouch": "purse coinpurse moneybag wallet",
    "purse": "pouch",
    "sack": "bag satchel",
    "backpack": "pack knapsack rucksack",
    "barrel": "cask keg",
    "jug": "ewer flagon jar carafe",
    "flask": "mug stein bottle",
    "vial": "phial",
    "cloak": "cape mantle",
    "clothes": "coat doublet dress gown jerkin outfit robe shirt tunic vest vestments",
    "boots": "sandals shoes slippers",
    "gloves": "bracers gauntlets bracer gauntlet",
    "helmet": "helm",
    "hat": "cap headband hood",
    "belt": "girdle sash",
    "dagger": "dirk knife stiletto",
    "sword": "blade broadsword cutlass longsword sabre saber scimitar rapier shortsword",
    "two-handed sword": "greatsword claymore",
    "plate mail": "plate_armour plate_armor platemail",
    "axe": "battleaxe hatchet",
    "bow": "longbow shortbow",
    "staff": "quarterstaff",
    "rod": "scepter sceptre",
    "crossbow bolt": "quarrel",
    "shield": "buckler",
}
SORT_OF = {word: sort for sort, text in _SORTS.items() for word in words(text)}


METALS = words("gold golden silver copper platinum electrum bronze brass iron steel tin pewter lead")
PRECIOUS = METALS - words("iron steel tin lead") | words("""ivory ebony crystal jade jeweled jewelled gilded
    gilt ornate silk silken embroidered inlaid enameled enamelled lacquered trimmed studded encrusted
    porcelain""")
STUFFS = METALS | words("""ivory ebony crystal jade silk porcelain leather hide chain plate scale wood stone
    bone glass clay wool velvet linen canvas cloth fur oak""")
ADJECTIVES = STUFFS | PRECIOUS | words("""red green blue yellow black white grey gray purple brown pink
    orange violet wooden small large big little tiny huge heavy light long short thin thick tall old new fine
    plain simple sturdy rusty dusty dirty shiny empty dull dark bright pale clear opaque transparent
    translucent elegant delicate intricate exquisite beautiful strange odd ancient antique elven elvish
    dwarven dwarvish magic magical rare uncommon valuable broken single round square flat fancy loose rough
    smooth slender decorative ordinary""")  # fmt: skip
UNLIKE = words("giant giant's giant-sized toy miniature model life-size life-sized enormous massive colossal")
"""With one of these, a thing is nothing like the listed one."""
TWO_SENSES = words("plate hide leather scale bolt needle splint padded pick chain crystal")
"""In a catalogue these are short for armour and the like. At the end of a longer name they seldom are."""

ARMOUR_STUFF = words("plates hides leathers scales splints")
"""In the plural, these are not armour."""
STONES = words("stone chip shard sliver")
"""After the name of a gem, these are that gem."""
PIECES = words("""pair suit set piece coil length sheet stick dose pinch bunch sprig loaf roll unit use
    portion flask vial bottle jar pot""")
"""`3 suits of chain mail` are three of what follows."""
SMALL_VESSELS = words("flask vial phial bottle jar pot pouch purse")
HEAPS = words("""pile heap stack mound hoard cache trove collection assortment handful sum amount bundle set
    scattering row batch stash reward treasure mix mixture""")
"""`a pile of 300 sp` is 300 sp."""
MONEY = words("coin coinage money cash currency change reward treasure")
BULLION = words("bar ingot nugget brick")
LOOK_LIKE_VERBS = words(
    "painting carving clothing bedding drawing etching engraving stuffing casting seaweed"
)
CONTAINERS = words(
    "bag sack pouch purse satchel pack knapsack haversack basket box case chest crate trunk barrel"
)
HOLDERS = CONTAINERS | words("backpack quiver coffer strongbox saddlebag rucksack")
"""These hold things, even in a game that does not list them."""
GEAR = HOLDERS | words("""arrow axe bedroll blanket bow candle club crossbow crowbar dagger helmet javelin
    knife lantern mace ration rope shield sling spear staff tent tinderbox torch waterskin""")  # fmt: skip
"""Each of these is a whole name, even in a game that lists few things."""
PURSES = words("pouch purse sack bag")
TITLED = words("scroll potion wand ring book map key elixir")
"""The words in brackets after one of these are part of its name."""
TAKE_OF = PIECES | SMALL_VESSELS | HOLDERS | words("scroll potion cask keg jug bolt bundle bar")
"""In the plural, these are followed by what they are of."""
HOARDS = HEAPS - words("bundle") | words("""loot haul coin coinage money cash currency wealth fund item thing
    stuff gear equipment inventory valuable belonging possession content following find spoil magic object
    misc miscellaneous other weapon armor armour good goods booty effect trail
    consumable permanent art""")
"""Words for treasure as a whole. They head a list, and are no thing in it."""
PEOPLE = words("""character party player pc adventurer creature monster anyone merchant owner guard prisoner
    buyer collector man woman person child victim leader chief captain boss soldier warrior knight wizard mage
    priest cultist acolyte bandit thug thief pirate noble servant slave villager traveler traveller dwarf
    elf halfling gnome human goblin hobgoblin bugbear orc kobold gnoll ogre troll giant dragon zombie ghoul
    ghost rat spider wolf snake bat""")
RULES = words("""check search damage xp exp experience point round turn minute hour month year night mile step
    charge time session level dc save throw action bonus spell aura ability property power effect advantage
    attack failure success word name secret clue trace""")
BODIES = words("corpse body skeleton remains")
_PLACES = words("""room chamber hall cave cavern corridor passage tunnel area alcove niche corner floor wall
    ceiling pit pool well tomb grave crypt vault nest lair space hole cubbyhole cavity opening stair way side
    end center centre top bottom surface exit entrance door window trapdoor dais pillar fountain altar shrine
    fireplace hearth compartment pocket hand neck finger wrist""")
NEVER_THINGS = PEOPLE | RULES | BODIES | _PLACES
"""People, places and the words of the rules."""
SCENERY = NEVER_THINGS | words("""throne bed bunk cot mattress table desk chair stool bench shelf shelve
    bookshelf bookcase cabinet wardrobe cupboard dresser drawer panel lid lock trap latch pedestal sarcophagus
    coffin web rubble debris refuse trash garbage junk dust straw hay water mud rack peg hook bone head rune
    inscription message safe lever sign mark""")  # fmt: skip
"""In a paragraph, these are not treasure unless they have a price or are listed with some."""
GENERIC = words("weapon armor armour ammunition item")
"""In `silvered weapon (spear)`, the aside says which."""
