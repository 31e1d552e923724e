"""Processes: finding the Node tools, time limits, ending a whole tree, and our own memory."""
