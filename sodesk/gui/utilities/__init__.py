"""What is a total worth?"""
