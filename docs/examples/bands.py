"""Plots layers against the group `static`: python bands.py raw.h5 zscore.h5 bands.svg"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import rsa_gpu

COLOURS = {"bert": "#0072b2", "gpt2": "#d55e00"}


def plot(raw: str, zscore: str, picture: str) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bands"})
    figure, panels = plt.subplots(1, 3, figsize=(9, 3.4), sharey=True, layout="constrained")
    for result, style, note in (zscore, "o-", "z-scored"), (raw, ":", "raw"):
        for panel, (band, bucket) in zip(panels, rsa_gpu.open_result(result).items(), strict=True):
            rho = bucket["spearman_mean"].to_pandas()
            layers = {name: rho.filter(like=f"{name}.").columns for name in COLOURS}
            static = rho.columns.drop([layer for names in layers.values() for layer in names])
            for name, colour in COLOURS.items():
                means = rho.loc[static, layers[name]].mean().to_numpy()
                panel.plot(means, style, color=colour, markersize=4, label=f"{name}, {note}")
            if result == raw:
                pairs = rho.loc[static, static].to_numpy()[np.triu_indices(len(static), 1)]
                panel.axhline(pairs.mean(), color="grey", label="other static models")
                panel.set(title=band, xlabel="Layer", xticks=range(len(means)))
    panels[0].set(ylabel="Mean rho with the static models", ylim=(0, None))
    panels[-1].legend(frameon=False, fontsize="small")
    figure.savefig(picture)


if __name__ == "__main__":
    plot(*sys.argv[1:])
