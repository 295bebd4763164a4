import math
import random

import pytest

from tagsuggest.evaluation.metrics import Marks, aild, mark, summarise


def unrelated(first, second):
    return 0.0


def test_one_list_by_hand():
    similar = {("a", "b"): 0.9, ("a", "c"): 0.3, ("b", "c"): 0.0}
    marks = mark([("a", 0.5), ("b", 0.2), ("c", 0.1)], [0.5, 0.4, 0.2], {"b", "x"}, 5, lambda *pair: similar[pair])
    second = 1 / math.log2(3)
    assert marks == pytest.approx(
        Marks(
            precision=1 / 5,
            recall=1 / 2,
            hit_rate=1,
            ndcg=second / (1 + second),
            score_ndcg=(0.5 + 0.2 * second + 0.1 / 2) / (0.5 + 0.4 * second + 0.2 / 2),
            aild=(0.1 + 0.7 + 1) / 3,
        )
    )


def test_a_full_list_of_right_tags_is_ideal_even_when_more_were_chosen():
    assert mark([("a", 1), ("b", 1)], [1, 1], set("abc"), 2, unrelated).ndcg == 1


def test_one_tag_has_no_aild():
    assert math.isnan(aild(["a"], unrelated))


def test_f1_combines_the_means_and_no_answer_counts_as_zero():
    summary = summarise(
        [
            mark([("a", 1), ("b", 1)], [1, 1], {"a"}, 5, unrelated),
            mark([("a", 1), ("b", 1)], [1, 1], set("abcd"), 5, unrelated),
            mark([], [], {"a"}, 5, unrelated),
        ]
    )
    assert summary["precision"].value == pytest.approx(0.2)
    assert summary["recall"].value == pytest.approx(0.5)
    assert summary["f1"].value == pytest.approx(2 * 0.2 * 0.5 / 0.7)
    assert summary["aild"].value == 1


def test_with_no_answer_at_all_f1_is_zero_and_aild_is_left_out():
    summary = summarise([mark([], [], {"a"}, 5, unrelated)])
    assert summary["f1"] == (0, 0, 0)
    assert "aild" not in summary


def test_the_interval_is_as_wide_as_the_binomials():
    draw = random.Random(0)
    hit_rate = summarise([mark([("a", 1)], [1], {draw.choice("ab")}, 1, unrelated) for _ in range(400)])["hit_rate"]
    assert hit_rate.low < hit_rate.value < hit_rate.high
    assert hit_rate.high - hit_rate.low == pytest.approx(2 * 1.96 * math.sqrt(0.25 / 400), rel=0.1)
