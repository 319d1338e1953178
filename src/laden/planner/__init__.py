"""Who carries what, and what stays behind. Questions in, plans of edits out; nothing here changes a party.

`questions` states each question in the terms of `goals`. `problem` reads the engine's tree of bins in whole
numbers, and `loads` is a placement of things in it. `search` proves value and tiers, by the `fast` path if it
can and else by the `exact` one. `disturbance` then cuts the steps, and `replay` has the engine judge them.
`moving`, `steps`, `shares` and `notes` put a plan in words, and `ways_out` says what would make an
impossible one work.
"""
