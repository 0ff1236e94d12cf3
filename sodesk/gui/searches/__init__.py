"""Look at one more, or stop?"""
