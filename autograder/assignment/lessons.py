"""Where the course's masters are, and which one a name on the command line means."""

from pathlib import Path

from autograder.errors import Refusal

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "solutions").is_dir()  # A wheel keeps them inside the package.
SOLUTIONS = (PACKAGE if INSTALLED else PACKAGE.parent) / "solutions"


def all_masters() -> list[Path]:
    return sorted(SOLUTIONS.glob("[0-9]*.py"))


def find_master(lesson: str) -> Path:
    """Resolve a number (`3`, `03`), a name (`05_kernels`, `kernels`) or a path."""
    if Path(lesson).is_file():
        return Path(lesson).resolve()
    for master in all_masters():
        if lesson.lower().zfill(2) in (master.stem, *master.stem.split("_", 1)):
            return master
    known = ", ".join(master.stem for master in all_masters())
    raise Refusal(f"There is no lesson or file called {lesson}. The lessons are: {known}.")


def staff_folders() -> list[Path]:
    """The folders of this installation that hold solutions."""
    if INSTALLED:
        return [PACKAGE]
    return [PACKAGE.parent / name for name in ("solutions", ".git", "dist", "demo", "graded")]


def mistakes_file(master: Path) -> Path:
    return master.parent / "mistakes" / f"{master.stem}.toml"
