import programs
import pytest


@pytest.mark.parametrize("first", range(0, 40, programs.PER_SCENE))
def test_the_oracle_agrees_with_gl_on_random_programs(norma, first):
    assert programs.disagreements(norma, range(first, first + programs.PER_SCENE)) == {}
