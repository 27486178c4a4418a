"""Plots a result with xarray and matplotlib: python plot.py rsa.h5 agreement.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import xarray


def plot(result: str, picture: str) -> None:
    with xarray.open_datatree(result, engine="h5netcdf") as tree:
        means = {name: node.dataset["spearman_mean"].load() for name, node in tree.children.items()}
    name, matrix = next(iter(means.items()))
    models = matrix["model_a"].values
    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")

    figure.colorbar(left.imshow(matrix, cmap="RdBu", vmin=-1, vmax=1))
    left.set_xticks(range(len(models)), models, rotation=90, parse_math=False)
    left.set_yticks(range(len(models)), models, parse_math=False)
    left.set_title(f"Mean Spearman's rho, bucket {name}")

    for position, (bucket, mean) in enumerate(means.items()):
        pairs = mean.values[np.triu_indices(len(models), 1)]
        right.boxplot(pairs[~np.isnan(pairs)], positions=[position], widths=0.6)
        print(f"{bucket}\t{np.nanmean(pairs):.3f}")
    right.set_xticks(range(len(means)), list(means), rotation=90)
    right.set_title("Pairs of models, by bucket")
    figure.savefig(picture)


if __name__ == "__main__":
    plot(*sys.argv[1:])
