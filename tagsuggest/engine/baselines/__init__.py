"""Recommenders from the literature, which the evaluation compares our methods with. They serve no request."""
