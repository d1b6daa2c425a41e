"""Time our word2vec against gensim's faster mode, `corpus_file`, with the same settings and text.

The two take turns, so that a busy spell on the machine slows both. Compiling, counting the vocabulary and
scoring are not timed. docs/performance.md has the figures and the method.
"""

import platform
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import click
import gensim
import numba

import wvcourse as wv


class Run(NamedTuple):
    seconds: float
    ws353: float
    analogies: float


def scored(seconds: float, vectors: wv.Vectors) -> Run:
    return Run(seconds, wv.evaluate.similarity(vectors, "ws353").score, wv.evaluate.analogies(vectors).score)


def run_ours(model: wv.Word2Vec, corpus: wv.Corpus) -> Run:
    began = time.perf_counter()
    model.fit(corpus)
    return scored(time.perf_counter() - began, model.vectors)


def run_gensim(like: wv.Word2Vec, text_file: Path) -> Run:
    model = gensim.models.Word2Vec(
        vector_size=like.dim,
        sg=like.architecture == "skipgram",
        window=like.window,
        negative=like.negatives,
        min_count=like.min_count,
        sample=like.sample,
        alpha=like.learning_rate,
        workers=like.threads,
        seed=like.seed,
    )
    model.build_vocab(corpus_file=str(text_file))
    began = time.perf_counter()
    model.train(corpus_file=str(text_file), total_words=model.corpus_total_words, epochs=like.epochs)
    return scored(time.perf_counter() - began, wv.Vectors(model.wv.index_to_key, model.wv.vectors))


def summary(runs: list[Run], tokens: int) -> tuple[int, str, str]:
    seconds, ws353, analogies = zip(*runs)
    return (
        round(tokens / median(seconds) / 1000),
        f"{mean(ws353):.3f} ({min(ws353):.3f} to {max(ws353):.3f})",
        f"{mean(analogies):.1%} ({min(analogies):.1%} to {max(analogies):.1%})",
    )


@click.command(help=__doc__)
@click.option("--dim", default=100, show_default=True)
@click.option("--epochs", default=3, show_default=True)
@click.option("--threads", default=1, show_default=True)
@click.option(
    "--repeats", default=3, show_default=True, type=click.IntRange(min=1), help="Each has its own seed."
)
def main(dim: int, epochs: int, threads: int, repeats: int) -> None:
    corpus = wv.datasets.english()
    print(f"{platform.platform()}, numba {numba.__version__}, gensim {gensim.__version__}")
    print(f"{corpus}, dim {dim}, epochs {epochs}, threads {threads}, repeats {repeats}\n")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        text_file = Path(folder, "english.txt")
        text_file.write_text("".join(" ".join(sentence) + "\n" for sentence in corpus), encoding="utf-8")
        for architecture in ("skipgram", "cbow"):
            wv.Word2Vec(dim=dim, architecture=architecture).fit(corpus[:1000])  # compile
            ours, theirs = [], []
            for seed in range(repeats):
                model = wv.Word2Vec(
                    dim=dim, architecture=architecture, epochs=epochs, threads=threads, seed=seed
                )
                ours.append(run_ours(model, corpus))
                theirs.append(run_gensim(model, text_file))
            ratios = [peer.seconds / run.seconds for run, peer in zip(ours, theirs)]
            ratio = f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
            rows.append((architecture, "wvcourse", *summary(ours, epochs * corpus.n_tokens), ratio))
            rows.append((architecture, "gensim", *summary(theirs, epochs * corpus.n_tokens), ""))
    print(wv.Table(["model", "tool", "1000 tokens/s", "WordSim-353", "analogies", "times as fast"], rows))


if __name__ == "__main__":
    main()
