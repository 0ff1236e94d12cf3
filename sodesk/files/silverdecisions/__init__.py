"""Open the decision trees of SilverDecisions (https://silverdecisions.pl) as scenarios.

Its files are JSON. Their payoffs, probabilities and code are written in the language of math.js 9.5.

    reader       the file, its trees and its rule
    variables    blocks of code and fields, with the saved values that stand in where we cannot follow
    translation  an expression's value in math.js, and our formula for it
    draws        random functions, as amounts
    library      math.js's operators, functions and constants
    syntax       math.js's grammar
    saved        the parts of the JSON, and the numbers in it
    names        numbering for repeated names

A number comes over only if it is the one that SilverDecisions computes or has saved. Otherwise it is a fault.
"""

from sodesk.files.silverdecisions.reader import convert, with_amounts

__all__ = ["convert", "with_amounts"]
