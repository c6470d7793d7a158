"""Blackboard: `TITLE_USER_attempt_TIME_FILE`, with a receipt for each attempt."""

import os
import re
from collections import defaultdict

from autograder.intake.entries import Entry, Unreadable
from autograder.intake.names import composed
from autograder.intake.upload import Upload

_NAME = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(\.txt|_.*)", re.DOTALL)
_PERSON = re.compile(r"(.*)\(([^()]+)\)")


def read(entries: list[Entry]) -> list[Upload]:
    tops = [composed(entry.parts[0]) for entry in entries]
    named = {top: found for top in tops if (found := _NAME.fullmatch(top))}
    receipts = {top for top, found in named.items() if found[3] == ".txt"}
    owners, people = defaultdict(set), {}
    for top, entry in zip(tops, entries):
        if top in receipts:
            (prefix, time), values = named[top].group(1, 2), _values(entry)
            for value in values:  # Blackboard mangles some file names, and lists them here.
                owners[value].add((prefix, time))
            if values and (person := _PERSON.fullmatch(values[0])):
                people[prefix] = person[1].strip(), person[2]
    owners.update({top: {(found[1], found[2])} for top, found in named.items()})
    attempts: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for top, entry in zip(tops, entries):
        if len(owners[top]) == 1:
            ((prefix, time),) = owners[top]
            attempts[prefix][time].append(entry)

    # Both the title and the user name may hold underscores. Only a receipt says where they meet.
    users = {prefix: user for prefix, (_, user) in people.items() if prefix.endswith(f"_{user}")}
    shared = os.path.commonprefix(list(attempts))
    title = next((p.removesuffix(u) for p, u in users.items()), shared[: shared.rfind("_") + 1])
    uploads = []
    for prefix, by_time in attempts.items():
        *earlier, latest = sorted(by_time)
        upload = Upload(users.get(prefix) or prefix.removeprefix(title), "Blackboard", prefix)
        upload.name, upload.guessed = people.get(prefix, [""])[0], prefix not in users
        upload.submitted = upload.time_of(f"{latest[:10]} {latest[11:].replace('-', ':')}")
        for time, files in by_time.items():
            for entry in files:
                is_work = time == latest and composed(entry.parts[0]) not in receipts
                (upload.entries if is_work else upload.set_aside).append(entry)
        upload.remarks += [f"The earlier attempt of {time} was not graded." for time in earlier]
        uploads.append(upload)
    return uploads


def _values(receipt: Entry) -> list[str]:
    """The values of its `Label: value` lines. The labels are in the course's language."""
    try:
        text = composed(receipt.read(2**20).decode("utf-8-sig", errors="replace"))
    except Unreadable:
        return []
    return [value.strip() for value in re.findall(r"[:：]([^\r\n]*)", text)]
