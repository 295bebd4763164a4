"""Tags for posts that have none: proposed, then reviewed one by one or applied in batches."""
