"""What are the true probabilities, and how sure am I?"""
