"""One module for each group of routes. The app includes every module's `router`."""
