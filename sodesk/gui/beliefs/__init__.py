"""What are the odds, and how sure am I?"""
