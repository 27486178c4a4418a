"""A parsed corpus whose words fall into known classes."""

from pathlib import Path

import numpy as np

TOPICS = 3


def made_up_words(rng):
    """For each topic, its nouns and its verbs. Their spelling tells nothing."""
    spelled = ["".join(rng.choice(list("abdeiklmnoprstuö"), 7)) for _ in range(TOPICS * 14)]
    return [
        (spelled[14 * t : 14 * t + 8], spelled[14 * t + 8 : 14 * t + 14]) for t in range(TOPICS)
    ]


def write_parsed(path, documents=150, seed=1):
    """Each document mostly keeps to a topic. Gives the topics' words, and the documents."""
    rng = np.random.default_rng(seed)
    topics, lines, texts = made_up_words(rng), [], []
    for document in range(documents):
        lines.append("# newdoc")
        texts.append([])
        for _ in range(8):
            # Some words stray, since GloVe learns nothing from pairs that never occur.
            a, b, c = (topics[(document + x) % TOPICS] for x in rng.choice(3, 3, p=[0.8, 0.1, 0.1]))
            subject, verb, thing = rng.choice(a[0]), rng.choice(b[1]), rng.choice(c[0])
            tokens = [
                ("the", "DET", 2, "det"),
                (subject, "NOUN", 3, "nsubj"),
                (verb, "VERB", 0, "root"),
                (thing, "NOUN", 3, "obj"),
            ]
            texts[-1].append([str(token[0]) for token in tokens])
            for number, (word, tag, head, relation) in enumerate(tokens, 1):
                lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
            lines.append("")
    Path(path).write_text("\n".join(lines) + "\n", "utf-8")
    return topics, texts
