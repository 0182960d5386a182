"""Reading recorded tracks, in the formats that trackers and simulators write, into one type."""
