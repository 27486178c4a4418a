"""Vectors of words or items from a transformer's layers. `function` has the steps in order."""
