"""Finding a user's duplicate tags, and merging them."""
