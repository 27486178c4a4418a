"""Print the corpus with a sentence a line, and spaces between its tokens. It keeps their case."""

import argparse
import re
from pathlib import Path

from texts import CORPORA, paragraphs

TOKEN = re.compile(r"(?:Mr|Mrs|Dr|St)\.|\w+?(?=n't\b)|n't\b|\b'\w+|\w+|--|\S")
# WordNet parts a definition from its examples by semicolons, and quotes each.
END = re.compile(r"(?<= [.?!;]) ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path, help="the prefix that holds nltk_data")
    for paragraph in paragraphs(parser.parse_args().packages / CORPORA):
        tokens = TOKEN.findall(paragraph.replace('"', " "))
        for sentence in END.split(" ".join(tokens)):
            print(sentence.removesuffix(" ;"))


if __name__ == "__main__":
    main()
