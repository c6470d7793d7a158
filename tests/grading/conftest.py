import pytest
from support import SMALL, rows

from autograder.grading import run
from autograder.judge.options import Options
from autograder.judge.pool import Pool
from autograder.sandbox.setup import Limits

OPTIONS = Options(jobs=1, limits=Limits())


@pytest.fixture(scope="module")
def judges(small):
    with Pool(OPTIONS) as pool:
        pool.start(small)
        yield pool


@pytest.fixture
def grade(judges, tmp_path, monkeypatch):
    """`autograder grade` into tmp_path/out, with real judges that stay warm between runs."""

    class Borrowed(Pool):
        started, remarks, grade = True, [], judges.grade
        __init__ = close = lambda *_: None

    monkeypatch.setattr("autograder.judge.pool.Pool", Borrowed)

    def grade(submissions, due=None):
        summary = run.grade(SMALL, submissions, tmp_path / "out", OPTIONS, due)
        return summary, rows(tmp_path / "out")

    return grade
