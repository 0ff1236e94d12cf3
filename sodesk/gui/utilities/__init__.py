"""What is a position worth?"""
