"""Runs: many trials under one choice, judged by where they end (Myers 1993).

`rules` says how a run moves, and `distribution` what is found out about it.
`length` and `scoring` say how long it lasts and what it is worth. `option` picks one of the routes in `exact` and
`sampled`. `information`, `switching`, `preference`, `breakdown` and `over_time` ask further questions of options.
"""
