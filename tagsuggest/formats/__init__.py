"""Bookmark files: reading any export into records, and writing records out again. Nothing here imports Django.

`reading.read` is the way in. It picks a reader, which yields each entry as the file spells it; `cleaning` then
applies the rules that all formats share.
"""
