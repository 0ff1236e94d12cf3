"""What it is worth to find out before choosing: section 9 of Myers (1992), for any graph.

`perfect` and `clairvoyance` value knowing true probabilities and knowing outcomes, `samples` values a fixed number
of trials, and `stopping` one trial after another. `prices` turns any such gain in utility into money.
"""
