"""The pages on what information is worth, which trees and plans share."""
