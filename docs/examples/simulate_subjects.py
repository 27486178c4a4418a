"""Writes a simulated experiment into the current folder: python simulate_subjects.py

Twelve subjects judge 60 items, mostly by three features of meaning and a little by three of shape.
"""

from pathlib import Path

import numpy as np

ITEMS, SUBJECTS = 60, 12
random = np.random.default_rng(0)
meaning, shape, spelling = random.standard_normal((3, ITEMS, 3))

rdms = []
for _ in range(SUBJECTS):
    seen = np.hstack([meaning, random.uniform(0.2, 0.8) * shape])
    seen += 0.7 * random.standard_normal(seen.shape)
    rdms.append(np.linalg.norm(seen[:, None] - seen, axis=2))

np.save("subjects.npy", rdms)
for name, vectors in {"meaning": meaning, "shape": shape, "spelling": spelling}.items():
    np.save(f"{name}.npy", vectors)
Path("items.txt").write_text("".join(f"item{i}\n" for i in range(ITEMS)))
