"""The one reader of what people type and paste. `text.read` gives a `Reading`.

Text goes through these steps, each in its own module:

    layout      Markdown and wrapped lines  ->  passages
    lexer       a passage                   ->  `tokens`: words by class, `numerals`, `figures`, names, asides
    chunks      a sentence's tokens         ->  `phrases` and `quantities`, read at a `cursor`
    sentences   phrases                     ->  `finds`, kept in `mentions`: what holds what, and its `prices`
    asides      what is in brackets         ->  `headings`, `amendments`, contents or `descriptions`
    outline     lines and headings          ->  what is nested in, or spelled out by, other lines
    treasure    finds                       ->  those that are treasure, and not scenery
    omissions   the others                  ->  `doubts` about whatever could be, and what is skipped
    ratings     numbers with no unit        ->  counts, weights or prices
    things      what was taken              ->  things with their `counts` and `weights`, and `coins`

`english` and `nouns` are the words that the steps know. A game's own words are in its rule file, and
`likeness` looks names up there. `arguments` tells things apart on a command line; `references` reads a name
for what someone has.
"""
