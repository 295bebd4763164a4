"""Measures how well each method would have predicted a history's tags. It works in memory and changes no data."""
