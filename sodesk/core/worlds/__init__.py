"""Trees whose payoffs and probabilities are formulas in uncertain amounts and in beliefs' true probabilities.

A world is one draw of all of these, its *sources*. Given any knowledge, an edge's probability and its mean reward are
ratios of a few means over the worlds, the *moments*, and with those the tree is folded as any other is.
"""
