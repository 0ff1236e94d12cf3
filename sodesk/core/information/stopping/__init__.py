"""Testing one trial at a time for as long as that pays: optimal stopping, bounded from both sides.

A test that may stop only at the ends of some blocks of trials is one policy among all, so its net gain is a lower bound.
A test that sees each block whole for the price of its first trial does better than any, so its net gain is an upper bound.
The two meet where every block is one trial. Sums of money are for one decision, and a study has one belief.
"""
