import pytest
from student import course


@pytest.fixture
def notebook(tmp_path):
    """The blank tiny lesson, in a bundle whose path has spaces and an accent."""
    return course.unpack(tmp_path / "my course é")
