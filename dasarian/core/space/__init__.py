"""Sites on the globe: who is near whom, and what their records say of a place between them."""
