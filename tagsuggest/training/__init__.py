"""Runs that retrain a scope's models and publish them."""
