"""Our samplers against tomotopy's LDA: one thread each, the same corpus, topics, priors and sweeps.

python -m benchmarks.samplers FILE:words FILE:tags ...
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import tomotopy
from scipy.special import gammaln
from tqdm import tqdm

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.document import Entry
from tagsuggest.engine.topics.bags import Bags
from tagsuggest.engine.topics.corpus import by_post, by_resource, numbered, tags_of, words_of
from tagsuggest.engine.topics.fitting import USER_PRIOR, Options
from tagsuggest.engine.topics.gibbs import LdaSampler, Sampler, TagTopicSampler
from tagsuggest.engine.topics.inference import BETA
from tagsuggest.evaluation.histories import from_file

TURN = 25  # sweeps


def take_turns(runners: dict[str, Callable[[int], None]], sweeps: int) -> dict[str, float]:
    """CPU seconds for each. In short turns, a busy machine slows all alike."""
    seconds = dict.fromkeys(runners, 0.0)
    for done in tqdm(range(0, sweeps, TURN), leave=False, disable=None):
        for name, run in runners.items():
            start = time.process_time()
            run(min(TURN, sweeps - done))
            seconds[name] += time.process_time() - start
    return seconds


def run_sampler(sampler: Sampler, sweeps: int) -> None:
    for _ in range(sweeps):
        sampler.sweep()


def log_likelihood(bags: Bags, assigned: Array, options: Options) -> float:
    """log P(words, topics) for each token. Both samplers' results go through this one formula."""

    def marginal(rows: Array, outcomes: Array, size: int, prior: float) -> float:
        cells = np.unique(rows.astype(np.int64) * size + outcomes, return_counts=True)[1]
        by_row = gammaln(np.bincount(rows) + size * prior) - gammaln(size * prior)
        return float((gammaln(cells + prior) - gammaln(prior)).sum() - by_row.sum())

    of_topics = marginal(bags.bag_of_token, assigned, options.topics, options.alpha)
    return (of_topics + marginal(assigned, bags.terms, bags.vocabulary_size, BETA)) / len(assigned)


def against_tomotopy(bags: Bags, options: Options) -> str:
    ours = LdaSampler(bags, options.topics, options.alpha, BETA, options.seed)
    peer = tomotopy.LDAModel(k=options.topics, alpha=options.alpha, eta=BETA, seed=options.seed)
    peer.optim_interval = 0
    for document in np.split(bags.terms, bags.starts[1:-1]):
        if len(document):
            peer.add_doc([str(term) for term in document])
    peer.train(0, workers=1)
    seconds = take_turns({"ours": partial(run_sampler, ours), "peer": partial(peer.train, workers=1)}, options.sweeps)
    ns = {name: value / options.sweeps / len(bags.terms) * 1e9 for name, value in seconds.items()}
    fits = [log_likelihood(bags, z, options) for z in (ours.assigned, np.concatenate([d.topics for d in peer.docs]))]
    return (
        f"{len(bags.terms):,} tokens: LDA {ns['ours']:.1f} ns, tomotopy ({tomotopy.isa}) {ns['peer']:.1f} ns, "
        f"{ns['peer'] / ns['ours']:.2f} times; log-likelihood {fits[0]:.4f} against {fits[1]:.4f}"
    )


def against_lda(entries: list[Entry], options: Options) -> str:
    words, tags, users, _ = by_post(entries)
    priors = (options.topics, options.alpha, BETA)
    samplers = {
        "LDA": LdaSampler(words.bags, *priors, options.seed),
        "TT": TagTopicSampler(words.bags, tags.bags, users * 0, *priors, USER_PRIOR, options.seed),
        "UTT": TagTopicSampler(words.bags, tags.bags, users, *priors, USER_PRIOR, options.seed),
    }
    seconds = take_turns({name: partial(run_sampler, sampler) for name, sampler in samplers.items()}, options.sweeps)
    tokens = len(words.bags.terms)
    return f"{tokens:,} tokens: " + ", ".join(
        f"{name} {value / options.sweeps / tokens * 1e9:.1f} ns ({value / seconds['LDA']:.2f})"
        for name, value in seconds.items()
    )


def compile_kernels() -> None:
    bags = Bags.of([[0]], 1)
    LdaSampler(bags, 2, 1, 1, 0).sweep()
    TagTopicSampler(bags, bags, np.zeros(1), 2, 1, 1, 1, 0).sweep()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", metavar="FILE:KIND", help="a history, and `words` or `tags`")
    parser.add_argument("--sweeps", type=int, default=Options.sweeps)
    parser.add_argument("--seed", type=int, default=Options.seed)
    parser.add_argument("--tag-topic", action="store_true", help="time TT and UTT against our LDA instead, on words")
    arguments = parser.parse_args()
    options = Options(sweeps=arguments.sweeps, seed=arguments.seed)
    compile_kernels()
    for corpus in arguments.corpora:
        path, _, kind = corpus.rpartition(":")
        entries = [sample.entry for sample in from_file(Path(path))]
        if arguments.tag_topic:
            result = against_lda(entries, options)
        else:
            documents = by_resource(entries, {"words": words_of, "tags": tags_of}[kind])
            result = against_tomotopy(numbered(documents).bags, options)
        print(f"{Path(corpus).name}, {result}", flush=True)


if __name__ == "__main__":
    main()
