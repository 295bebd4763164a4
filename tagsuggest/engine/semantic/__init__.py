"""The optional sentence encoder, which finds posts and tags by meaning."""
