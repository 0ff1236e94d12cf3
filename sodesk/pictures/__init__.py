"""Pictures: functions from results to scenes of plain marks, and the canvas that shows a scene."""
