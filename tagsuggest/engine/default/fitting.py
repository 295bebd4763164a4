"""Fitting the ranker with scikit-learn, from scratch or onward from another one."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier
from xxhash import xxh32_intdigest

from tagsuggest.engine.arrays import Array
from tagsuggest.engine.default.examples import Example
from tagsuggest.engine.default.ranker import Ranker, shared_inputs
from tagsuggest.engine.packing import pack

HIDDEN = (128, 48)
_EXAMPLES_AT_ONCE = 4000
# What all of a query's candidates share can tell one history from another, and the net would learn each by heart.
# So those inputs are blurred, by this share of their standard deviation.
_BLUR = 0.25


def fit(
    examples: Sequence[Example],
    *,
    start: Ranker | None = None,
    epochs: int = 8,
    rate: float = 2e-3,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Ranker:
    rng = np.random.default_rng(seed)
    sample, picked, _ = _rows([examples[at] for at in rng.permutation(len(examples))[:_EXAMPLES_AT_ONCE]], None, rng)
    mean, spread = sample.mean(0), sample.std(0) + np.float32(0.1)
    blur = _BLUR * sample.std(0)[examples[0].table.shape[1] :]
    net = MLPClassifier(HIDDEN, batch_size=min(512, len(picked)), alpha=0.02, shuffle=False, random_state=seed)
    net.partial_fit((sample[:512] - mean) / spread, picked[:512], classes=[False, True])
    if start:
        for layer, (weights, biases) in enumerate(start.layers):
            net.coefs_[layer][:] = weights * spread[:, None] if layer == 0 else weights
            net.intercepts_[layer][:] = biases + mean @ weights if layer == 0 else biases

    ranker = start
    batches = -(-len(examples) // _EXAMPLES_AT_ONCE)
    for epoch in range(epochs):
        for batch, chosen in enumerate(np.array_split(rng.permutation(len(examples)), batches)):
            done = epoch * batches + batch
            # scikit-learn has no schedule for Adam.
            net._optimizer.learning_rate_init = rate * (1 - done / (epochs * batches))
            rows, picked, weights = _rows([examples[at] for at in chosen], ranker, rng)
            rows[:, -len(blur) :] += rng.standard_normal((len(rows), len(blur)), np.float32) * blur
            net.partial_fit((rows - mean) / spread, picked, sample_weight=weights)
            ranker = _as_ranker(net, mean, spread)
            progress(done + 1, epochs * batches)
    if start is None:
        net.coefs_[0][~sample.any(0)] = 0  # inputs that only a site's own models will fill
    arrays = _as_ranker(net, mean, spread).arrays
    return Ranker(arrays | {"origin": np.array([start.origin if start else xxh32_intdigest(pack(arrays))])})


def _rows(examples: list[Example], ranker: Ranker | None, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Shuffled rows. Of the many plainly wrong candidates a few are kept, weighted to stand for the rest."""
    tables, shared, picked, weights = [], [], [], []
    for example in examples:
        table = example.table.astype(np.float32)
        likely = ranker.probabilities((table, example.context)) if ranker else np.full(len(table), 0.01)
        chance = np.where(example.picked, 1, np.clip(likely * 20, 0.08, 1))
        kept = rng.random(len(table)) < chance
        tables.append(table[kept])
        shared.append(shared_inputs(table, example.context))
        picked.append(example.picked[kept])
        weights.append(1 / chance[kept])
    rows = np.hstack((np.concatenate(tables), np.repeat(shared, [len(table) for table in tables], axis=0)))
    order = rng.permutation(len(rows))
    return rows[order], np.concatenate(picked)[order], np.concatenate(weights, dtype=np.float32)[order]


def _as_ranker(net: MLPClassifier, mean: Array, spread: Array) -> Ranker:
    """With the scaling of the inputs folded into the first layer."""
    arrays = {}
    for layer, (weights, biases) in enumerate(zip(net.coefs_, net.intercepts_, strict=True)):
        if layer == 0:
            weights = weights / spread[:, None]
            biases = biases - mean @ weights
        arrays[f"weights{layer}"], arrays[f"biases{layer}"] = weights.astype(np.float32), biases.astype(np.float32)
    return Ranker(arrays)
