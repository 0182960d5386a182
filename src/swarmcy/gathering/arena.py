"""The arena's fixed measures, in metres."""

ARENA = 40.0
ZONE_WIDTH = 20.0
ROBOT_RADIUS = 0.15
MARGIN = 0.03  # between bodies, when a lifetime begins
