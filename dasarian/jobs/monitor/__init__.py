"""The season so far at every site."""
