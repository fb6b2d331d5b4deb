"""Maps as SVG, which need no tiles, fonts or scripts from anywhere."""
