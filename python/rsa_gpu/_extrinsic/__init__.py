"""Scores frozen vectors by the classifiers that can be trained on them."""
