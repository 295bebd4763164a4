"""An example site. It is not part of the installed package."""
