"""What a lesson's steps show and say."""
