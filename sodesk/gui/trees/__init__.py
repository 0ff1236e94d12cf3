"""What should I choose?"""
