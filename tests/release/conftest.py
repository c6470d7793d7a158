import pytest
from support import SMALL


@pytest.fixture
def master(tmp_path):
    """Write the small master with each (old, new) edit made once, and return its path."""

    def edited(*edits, name="small"):
        text = SMALL.read_text(encoding="utf-8").replace("name: small", f"name: {name}")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / "solutions" / f"{name}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return edited
