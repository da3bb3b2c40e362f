"""Referee a game as it is played.

    source -> capture -+------------+-> backlog -> analysis (watcher, referee) -+-> scorer -> session
                       +-> encoder -+                                           +-> recorder -> each hand's video

Capture, the encoder and the analysis have a thread each, and share the clock that capture keeps. The encoder works only
for a camera that sends no H.264 of its own. Start at `GameNight`.
"""
