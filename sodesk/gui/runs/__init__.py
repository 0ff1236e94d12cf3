"""What if I must live with this choice?"""
