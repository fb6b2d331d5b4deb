"""An irrigation scheme's demand against its supply."""
