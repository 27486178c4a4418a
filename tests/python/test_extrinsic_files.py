"""The task list and the datasets of extrinsic, whose readers need no extra."""

import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest

from rsa_gpu._extrinsic.dataset import read_dataset
from rsa_gpu._extrinsic.task_list import read_sources

TEXTS = [
    ("pos" if i % 3 else "neg", f'" a{i} " film , naïve ; {"so " * (i % 4)}good .')
    for i in range(12)
]
CLEAN = "".join(f"{label}\t{text}\n" for label, text in TEXTS)


def read(task, content, *fields, test=None):
    for name, held in ("train", content), ("test", content if test is None else test):
        Path(name).write_bytes(held if isinstance(held, bytes) else held.encode())
    return read_dataset(read_sources([(task, "train", "test", *fields)])[0], 0, True)


def words_of(dataset, side=0):
    """Of the test's items."""
    words, problem = ["_", *dataset.words], dataset.problem
    return [
        " ".join(words[number] for number in problem.texts[side].padded(np.array([item]))[0])
        for item in problem.tested
    ]


def pattern(labels):
    labels = list(labels)
    return [labels.index(label) for label in labels]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


NUMBERED = [(i, text, label) for i, (label, text) in enumerate(TEXTS)]
RECORDS = [{"idx": i, "sentence": text, "label": label == "pos"} for i, text, label in NUMBERED]
LAYOUTS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "windows": CLEAN.encode("cp1252"),
    "label last": "".join(f"{text}\t{label}\n" for label, text in TEXTS),
    "csv": table(TEXTS),
    "semicolons": table([("Klasse", "Satz"), *TEXTS], delimiter=";"),
    "title": table([("Reviews", "", ""), (), ("", "Review", "Sentiment"), *NUMBERED]),
    "row numbers": table(NUMBERED),
    "r": table([("text", "label"), *NUMBERED], delimiter=" ", quoting=csv.QUOTE_ALL),
    "comments": f"# Made in May, by hand\n{CLEAN}\n# The end\n",
    "fasttext": "".join(f"__label__{label} {text}\n" for label, text in TEXTS),
    "spaces": "".join(f"{int(label == 'pos')} {text}\n" for label, text in TEXTS),
    "spellings": CLEAN.replace("pos", " Pos", 2).replace("neg", "1.0", 2).replace("neg", "1"),
    "json lines": "".join(json.dumps(record) + "\n" for record in RECORDS),
    "json comment": "// From the hub\n" + "".join(json.dumps(record) + "\n" for record in RECORDS),
    "json array": json.dumps(RECORDS, indent=2),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_labelled_texts(layout):
    dataset = read("sentiment", LAYOUTS[layout])
    assert words_of(dataset) == [text for _, text in TEXTS]
    assert pattern(dataset.answers) == pattern(label for label, _ in TEXTS)


def test_a_text_may_start_as_a_comment_does():
    content = "# Text, label\n" + LAYOUTS["label last"] + "# 1 film\tpos\n"
    assert words_of(read("sentiment", content))[11:] == [TEXTS[11][1], "# 1 film"]


def test_columns_in_doubt_are_asked_for():
    content = table([("a", "b", "c"), *((label, i % 2, text) for i, text, label in NUMBERED)])
    with pytest.raises(ValueError, match=r"train, line 2: .* columns 1, 2, 3 .*\n.*column=, text="):
        read("sentiment", content)
    assert pattern(read("sentiment", content, "column=B", "text=3").answers) == [0, 1] * 6


@pytest.mark.parametrize("has_folders", [False, True])
def test_a_folder_of_classes(has_folders):
    Path("set/unsup" if has_folders else "set").mkdir(parents=True)
    Path("set/README.txt").write_text("About this\n")
    for i, text, label in NUMBERED * 2:
        path = Path("set", label, f"{i}.txt") if has_folders else Path("set", label)
        path.parent.mkdir(exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(text + "\n")
    dataset = read_dataset(read_sources([("document", "set", "10%")])[0], 0, True)
    assert dataset.source.name == "set"
    assert (len(dataset.problem.labels), len(dataset.answers)) == (
        (11, 1) if has_folders else (22, 2)
    )
    assert dataset.problem.labels.max() == 1 and "About" not in dataset.words


def test_punctuation_is_set_apart_unless_it_is_so_already():
    raw = "".join(f"{i % 2}\t«Mr. O'Neil», हिंदी.<br />Yes!\n" for i in range(12))
    assert words_of(read("sentiment", raw))[0] == "« Mr . O'Neil » , हिंदी . Yes !"
    assert words_of(read("sentiment", raw, "tokenized=yes"))[0].startswith("«Mr. O'Neil», ")
    cut = "".join(f"{i % 2}\tmr. o 's , ok .\n" for i in range(12))
    assert words_of(read("sentiment", cut))[0] == "mr. o 's , ok ."


def test_a_document_is_read_to_its_eightieth_word():
    content = "".join(f"{i % 2}\t{' '.join(map(str, range(100)))}\n" for i in range(12))
    assert words_of(read("document", content))[0].split()[-1] == "79"


def conllu_line(number, word, upos, xpos):
    return "\t".join([number, word, "_", upos, xpos, *"_____"]) + "\n"


CONLLU = "# text = # can't\n" + "".join(
    conllu_line(*cells.split())
    for cells in ("1 # A x", "2-3 can't _ _", "2 ca B x", "2.1 be C z", "3 n't A y")
)


@pytest.mark.parametrize(
    "top, sentence, field, tags",
    [
        ("", CONLLU, "", "ABA"),
        ("", CONLLU, "column=xpos", "xxy"),
        ("-DOCSTART- -X- -X- O\n\n", "# A I x\nca B I x\nn't A O y\n", "", "ABA"),
        ("", "# A I x\nca B O x\nn't A O y\n", "column=chunk", "IOO"),
        ("", "# A I x\nca B I x\nn't A O y\n", "column=ner", "xxy"),
        ("Token\tTag\n", "# id = 1\n#\tA\nca\tB\nn't\tA\t\n\t", "", "ABA"),
        ("", "1\t#\tA\n2\tca\tB\n3\tn't\tA\n", "", "ABA"),
    ],
)
def test_layouts_of_tagged_words(top, sentence, field, tags):
    dataset = read("tagging", top + (sentence + "\n") * 12, field)
    assert words_of(dataset) == ["_ _ # ca n't", "_ # ca n't _", "# ca n't _ _"] * 12
    assert pattern(dataset.answers) == pattern(tags * 12)


@pytest.mark.parametrize(
    "example, nominals",
    [
        ("R{}\t4\t1\tThe ice cream 's lid .\n", [[4, 4], [1, 1]]),
        ("R{} 4.0 1.0 The ice cream 's lid .\n", [[4, 4], [1, 1]]),
        ("R{}\tThe <e2>ice cream</e2> 's <e1>lid</e1> .\n", [[4, 4], [1, 2]]),
        (
            '7\t"The <e1>ice cream</e1> \'s <e2>lid</e2> ."\r\nR{}\r\nComment:\r\n\r\n',
            [[1, 2], [4, 4]],
        ),
    ],
)
def test_layouts_of_relations(example, nominals):
    dataset = read("relation", "".join(example.format(i % 2) for i in range(12)))
    assert words_of(dataset) == ["The ice cream 's lid ."] * 12
    assert dataset.problem.nominals.tolist() == [nominals] * 24
    assert pattern(dataset.answers) == [0, 1] * 6


PAIRS = [(("yes", "no", "-")[i % 3], f"A dog{i} runs.", f"It moves{i}.") for i in range(18)]
PAIR_KEYS = "gold_label", "sentence1", "sentence2"


@pytest.mark.parametrize(
    "content",
    [
        table(PAIRS, delimiter="\t"),
        table([(a, b, label) for label, a, b in PAIRS]),
        table([(*PAIR_KEYS[::-1], "label1"), *((*pair[::-1], "x") for pair in PAIRS)]),
        "\n".join(json.dumps(dict(zip(PAIR_KEYS, pair, strict=True))) for pair in PAIRS),
    ],
)
def test_layouts_of_pairs(content):
    dataset = read("inference", content)
    assert words_of(dataset, 0)[:3] == ["A dog0 runs .", "A dog1 runs .", "A dog3 runs ."]
    assert words_of(dataset, 1)[:3] == ["It moves0 .", "It moves1 .", "It moves3 ."]
    assert pattern(dataset.answers) == [0, 1] * 6


@pytest.mark.parametrize(
    "task, content, message",
    [
        ("sentiment", "", "train: the dataset is empty"),
        ("sentiment", b"PK\3\4", "train: this is a workbook"),
        ("sentiment", "label\ttext\n", "train: it holds no example"),
        ("sentiment", CLEAN + "pos\n", "train, line 13: it lacks a text"),
        ("sentiment", CLEAN + "\ta film\n", "train, line 13: it lacks its label"),
        ("sentiment", CLEAN + "#N/A\ta film\n", "train, line 13: it lacks its label"),
        ("sentiment", CLEAN + "pos\ta\tfilm\n", "train, line 13: it has 3 cells"),
        ("sentiment", CLEAN.replace("neg", "pos"), "train: all .* has the label 'pos'"),
        ("sentiment", "".join(f"{i}\ta film{i}\n" for i in range(12)), "most labels occur once"),
        ("sentiment", "pos\ta film\nneg\tno film\npos\tso so\n", "train: 3 examples are left"),
        ("sentiment", LAYOUTS["json lines"] + '{"label": 1,\n', "line 13: this JSON is malformed"),
        ("inference", CLEAN, "train, line 1: it has too few columns"),
        ("relation", CLEAN, "train, line 1: nothing says which words"),
        ("relation", "R\t0\t1\ta b\nR\t1\t2\ta b\n", "line 2: '2' is no place among .* 2 words"),
        ("relation", '1\t"<e1>a</e1> <e2>b</e2>"\nR\n2\t"<e1>a</e1> b"\nR\n', "line 3: .* two nom"),
        ("tagging", "a A\nb B\n\nc\n", "train, line 4: it has 1 columns, and most lines have 2"),
        ("tagging", "a,A\nb,B\n", "train, line 1: no tab or space"),
    ],
)
def test_a_fault_is_placed(task, content, message):
    with pytest.raises(ValueError, match=message + ".*\n  ."):
        read(task, content)


def test_labels_that_training_lacks():
    with pytest.raises(ValueError, match="test, line 1: the training set lacks most"):
        read("sentiment", CLEAN, test=LAYOUTS["spaces"])
    with pytest.warns(UserWarning, match="test, line 13: no classifier can get 'meh' right"):
        assert read("sentiment", CLEAN, test=CLEAN + "meh\ta film\n").answers[-1] == -1
    with pytest.warns(UserWarning, match="train, line 61: no other example has the label 'poss'"):
        read("sentiment", CLEAN * 5 + "poss\ta film\n", test=CLEAN)


def test_the_sets_share_no_example_and_follow_the_seed():
    Path("all").write_text("".join(f"{i % 2}\tw{i} .\n" for i in range(40)))
    Path("dev").write_text("0\tx .\n1\ty .\n0\tz .\n")
    source, with_dev = (read_sources([("sentiment", "all", "25%", x)])[0] for x in ("", "dev=dev"))
    first, again, other = (read_dataset(source, seed, True) for seed in (0, 0, 1))
    assert words_of(first) == words_of(again) != words_of(other)
    problem = first.problem
    assert list(map(len, (problem.fitted, problem.held_out, problem.tested))) == [27, 3, 10]
    assert len(set(problem.texts[0].words[::2])) == 40
    dataset = read_dataset(with_dev, 0, True)
    held_out = dataset.problem.texts[0].padded(dataset.problem.held_out)[:, 0]
    assert [dataset.words[number - 1] for number in held_out] == ["x", "y", "z"]


def sources_in(text):
    Path("in/data").mkdir(parents=True)
    for name in "mr-train.txt.gz", "mr-test.txt.gz":
        Path("in/data", name).touch()
    Path("in/tasks.txt").write_text(text.format("data/mr-train.txt.gz", "data/mr-test.txt.gz"))
    return read_sources("in/tasks.txt")


@pytest.mark.parametrize(
    "text",
    [
        "sentiment,{},{},column=2\n",
        "# Mine, for now\n\nSentiment; {}; {}; column = 2  # MR; small\n",
        "sentiment {} {} column=2",
        'Datasets\n"Test set"\tTask\tTraining file\tColumn\tNotes\n{1}\tsentiment\t{0}\t2\tsmall\n',
    ],
)
def test_layouts_of_the_list(text):
    [source] = sources_in(text)
    assert (source.task.name, source.name, source.column) == ("sentiment", "mr.2", "2")
    assert source.paths() == [Path("in/data/mr-train.txt.gz"), Path("in/data/mr-test.txt.gz")]


@pytest.mark.parametrize(
    "text, message",
    [
        ("# none\n", "txt: the list names no dataset"),
        ("sentimnet,{},{}", "line 1: unknown task 'sentimnet'\n  did you mean 'sentiment'"),
        ("sentiment,{}", "line 1: it lacks the training set or the test set"),
        ("sentiment,{},gone", "line 1: cannot find the test set 'gone'"),
        ("sentiment,{0},{0}", "line 1: one file is given for two of the sets"),
        ("sentiment,{},100%", "line 1: the test set cannot be 100%"),
        ("sentiment,{},{},colour=2", "line 1: unknown field 'colour=2'"),
        ("sentiment,{},{},hypothesis=2", "line 1: sentiment takes no hypothesis="),
        ("sentiment,{0},{1}\ndocument,{0},{1}", "line 2: an earlier dataset is also called 'mr'"),
    ],
)
def test_faults_of_the_list(text, message):
    with pytest.raises(ValueError, match=message):
        sources_in(text)
