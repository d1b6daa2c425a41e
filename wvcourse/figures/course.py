"""The map of the course."""

from itertools import pairwise

from matplotlib.axes import Axes

from wvcourse.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, box, connect, prepare

_PARTS = {
    ("Count", BLUE): ["01 One-hot\nvectors", "02 Co-occurrence\nand the SVD", "03 Weighting\nthe counts"],
    ("Predict", ORANGE): ["04 n-gram\nsmoothing", "05 Neural\nlanguage model", "06 Collobert\nand Weston"],
    ("Simplify", GREEN): ["07 word2vec", "08 Analogies"],
    ("Extend", PURPLE): ["09 Paragraph\nvectors", "10 fastText", "11 Transfer"],
    ("Further", GREY): [
        "12 Recurrent\nmodel",
        "13 Count or\npredict?",
        "14 Fast\nkernels",
        "15 Anything\nto vectors",
    ],
}


def course_map() -> Axes:
    ax = prepare(None, (9.5, 5.2), "One story: each chapter mends a failure of the one before")
    for line, ((part, colour), chapters) in enumerate(_PARTS.items()):
        ax.text(0.3, -line, part, ha="right", va="center", weight="bold", fontsize=13)
        boxes = [box(ax, 1 + k, -line, chapter, colour) for k, chapter in enumerate(chapters)]
        if part != "Further":  # those four can be taken in any order
            for earlier, later in pairwise(boxes):
                connect(ax, earlier, later)
    ax.set(xlim=(-0.25, 4.5), ylim=(0.5 - len(_PARTS), 0.5))
    ax.axis("off")
    return ax
