"""Arguments that several commands share."""

from datetime import datetime
from typing import Annotated

import typer


def parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("write it as '2027-03-01 17:00', with +01:00 for a zone") from None
    is_date = len(text.strip()) <= 10
    return (time.replace(hour=23, minute=59, second=59) if is_date else time).astimezone()


LESSON = "A number (03), a name, or the path of an Otter master."
Lessons = Annotated[list[str] | None, typer.Argument(help=f"{LESSON} Default: every lesson.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="How many at a time. Default: every core.")]
Due = Annotated[
    datetime | None,
    typer.Option(
        parser=parse_time, metavar="TIME", help="The deadline, such as '2027-03-01 17:00'."
    ),
]
NoSandbox = Annotated[bool, typer.Option("--no-sandbox", help="Run the code unconfined.")]
