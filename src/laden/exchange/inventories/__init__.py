"""Inventories that people keep themselves, in spreadsheets and notes.

`grids`, `workbooks` and `markdown` turn a file into grids of cells, and `notes` sorts out the rest of a note.
In a grid, `columns` says what each column holds, and `cells` reads it. `counts` gives a row's thing and how
many there are, `measures` what one weighs and is worth, and `rows` the whole thing. `tables` says which rows
are things and whose they are, and `containers` what they are in.
"""
