from tagsuggest.engine.memo import memo, roomy_memos


def test_a_memo_forgets_when_full_unless_it_is_given_room():
    asked = []
    upper = memo(2)(lambda word: asked.append(word) or word.upper())
    assert "".join(map(upper, "abaca")) == "ABACA"
    assert "".join(asked) == "abca"
    with roomy_memos():
        assert "".join(map(upper, "defacd")) == "DEFACD"
    assert "".join(asked) == "abcadef"
