"""The reference hardware: its dimensions, wiring diagram, printed case and pictures.

`dimensions` holds the values that a builder changes, and `layout` derives positions from them.
`base`, `face` and `purchased_parts` model the solids, `assembly` places them, and `checks` verifies
them. `colored_parts`, `scenes` and `renderer` draw the pictures. `hardware/make.py` runs it all.
"""
