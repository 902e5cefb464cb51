"""The webhook with --images, called directly."""
