"""Are they all alike?"""
