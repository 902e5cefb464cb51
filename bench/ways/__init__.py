"""Every other way in that users have, each beside its floor."""
