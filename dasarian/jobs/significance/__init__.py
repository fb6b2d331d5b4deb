"""Which weather parameters go with rain."""
