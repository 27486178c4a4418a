"""Times a sample of 27 models with each further measure, against Spearman's rho alone."""

import tempfile
from pathlib import Path

from bench import program
from bench.jobs import JOBS

CASES = [
    "--measure spearman",
    "--measure rho_a --control m0",
    "--measure pearson,cka",
    "--measure knn",
    "--per-word",
    "--measure kendall",
    "--permutations 99",
]


def main() -> None:
    parser = program.option_parser("measures", __doc__)
    parser.add_argument("--samples", type=int, default=4)
    options = parser.parse_args()
    print("| Options | Seconds a sample | Ratio |")
    print("|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        next(job for job in JOBS if job.name == "27x300").write(folder)
        plain = None
        for case in CASES:
            arguments = ["--samples", options.samples, *case.split()]
            seconds = min(program.run(folder, options, *arguments) for _ in range(2))
            plain = plain or seconds
            print(f"| `{case}` | {seconds / options.samples:.2f} | {seconds / plain:.1f} |")


if __name__ == "__main__":
    main()
