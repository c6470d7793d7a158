"""An assignment as plain data, which can be stored and sent without Otter."""

import hashlib
from typing import Any

import msgspec
from msgspec import Struct

from mlcourse.answers import Cell, is_answer, question_of

Notebook = dict[str, Any]


class Case(Struct, frozen=True):
    """One test: the source of a function whose parameters are names from the notebook."""

    name: str
    source: str
    hidden: bool
    points: float
    failure_message: str | None = None


class RubricItem(Struct, frozen=True):
    id: str
    points: float
    text: str


class Question(Struct, frozen=True):
    name: str
    title: str
    points: float
    cases: tuple[Case, ...] = ()
    rubric: tuple[RubricItem, ...] = ()
    bonus: bool = False
    all_or_nothing: bool = False
    prompt: str = ""
    model_answer: str = ""
    syllabus: dict[str, str] = {}

    @property
    def written(self) -> bool:
        """A question without tests is marked by a person."""
        return not self.cases


class Variant(Struct, frozen=True):
    """Another answer cell for one question: a mistake if it has a hint, else an alternative."""

    question: str
    name: str
    source: str
    hint: str | None = None


class Assignment(Struct, frozen=True):
    name: str
    title: str
    questions: tuple[Question, ...]
    blank: Notebook  # What students get.
    solved: Notebook
    public_test_files: dict[str, str]
    test_files: dict[str, str]
    variants: tuple[Variant, ...] = ()
    files: dict[str, bytes] = {}  # Beside the notebook, for everyone.
    staff_files: dict[str, bytes] = {}  # For the tests alone.
    inputs: tuple[str, ...] = ()  # The files and folders that the master names, beside it.
    seed: int | None = None  # Otter's seeding before each cell.
    seed_variable: str | None = None

    @property
    def coded(self) -> list[Question]:
        return [question for question in self.questions if not question.written]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.written]

    @property
    def maximum(self) -> float:
        return round(sum(question.points for question in self.questions if not question.bonus), 5)

    def grading_hash(self) -> str:
        """A digest of all here that an automatic result depends on; prose and rubrics are not."""
        tests = [(q.name, q.cases, q.all_or_nothing) for q in self.coded]
        code = [
            [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
            for notebook in (self.blank, self.solved)
        ]
        parts = tests, code, self.variants, self.files, self.staff_files, self.seed
        return hashlib.sha256(msgspec.json.encode([*parts, self.seed_variable])).hexdigest()

    def solutions(self) -> dict[str, list[str]]:
        """The sources of each question's solved code cells."""
        found: dict[str, list[str]] = {}
        for cell in filter(_is_coded_answer, self.solved["cells"]):
            found.setdefault(question_of(cell) or "", []).append(cell["source"])
        return found

    def filled_in(self, answers: dict[str, list[str]]) -> Notebook:
        """The released notebook with these sources in the named questions' code cells."""
        remaining = {question: iter(sources) for question, sources in answers.items()}
        cells = [
            {**cell, "source": next(remaining[question], "")}
            if _is_coded_answer(cell) and (question := question_of(cell) or "") in remaining
            else cell
            for cell in self.blank["cells"]
        ]
        return {**self.blank, "cells": cells}

    def solved_with(self, *variants: Variant) -> Notebook:
        """The released notebook with the reference's code, except where a variant replaces it."""
        return self.filled_in(self.solutions() | {v.question: [v.source] for v in variants})


def _is_coded_answer(cell: Cell) -> bool:
    return is_answer(cell) and cell["cell_type"] == "code"
