"""Pages: functions from a scenario and settings to a verdict, tables and pictures."""
