"""The store: a folder for each model, holding a folder for each of its versions."""
