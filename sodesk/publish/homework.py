"""Homework as one archive: a PDF for each student, and the teacher's key as a workbook."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sodesk import words
from sodesk.files.roster import file_stems, told_apart
from sodesk.pages.columns import Column
from sodesk.pages.lessons.homework import Assignment, Homework, Version
from sodesk.pages.lessons.slides import Question, choice_label
from sodesk.publish.blocks import Publication
from sodesk.publish.handout import step_blocks
from sodesk.publish.markup import plain_text
from sodesk.publish.pdf.document import pdf_of, pdf_of_all
from sodesk.publish.workbook import Worksheet, workbook_of
from sodesk.scenario.models import Scenario

_KEY = "key.xlsx"
_EVERYONE = "everyone.pdf"
_FOLDER = "students"


class _Answers(NamedTuple):
    """What the key keeps of a version, so that its pages can be let go."""

    questions: dict[int, Question]
    """By the step's number."""
    data: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, version: Version) -> "_Answers":
        numbered = enumerate((task.slide.question for task in version.tasks), 1)
        return cls({number: question for number, question in numbered if question}, version.data)


def _answer_columns(heading: str, questions: Sequence[Question]) -> Iterator[Column]:
    """Of one question, as each student has it. One that has no marked answer gets none."""
    if figures := [each.figure for each in questions if each.figure]:
        is_percent = figures[0].is_percent
        yield Column(heading, np.array([each.value for each in figures]), is_percent=is_percent)
        yield Column(f"{heading}, from", np.array([each.low for each in figures]), is_percent=is_percent)
        yield Column(f"{heading}, to", np.array([each.high for each in figures]), is_percent=is_percent)
    elif answers := [each.answer for each in questions if each.answer is not None]:
        yield Column(heading, list(map(choice_label, answers)))
        yield Column(f"{heading}, choice", [str(questions[0].choices[answer]) for answer in answers])


def _question_sheet(everyone: Sequence[_Answers], seed: int) -> Worksheet:
    first = everyone[0]
    distinct = words.counted(len({each.data for each in everyone}), "different set")
    is_own = [bool(first.data[number - 1]) for number in first.questions]
    columns = [
        Column("Step", [f"Step {number}" for number in first.questions]),
        Column("Data", ["each student's own" if each else "the same for all" for each in is_own]),
        Column(
            "Question, as the first student has it",
            [plain_text(each.text) for each in first.questions.values()],
        ),
    ]
    notes = [f"Seed {seed}: {distinct} of data for {words.counted(len(everyone), 'student')}."]
    return Worksheet("Questions", columns, notes)


def _key(names: Sequence[str], files: list[str], everyone: Sequence[_Answers], seed: int) -> bytes:
    student = Column("Student", list(names))
    answers = [student, Column("File", files)]
    for number in everyone[0].questions:
        answers += _answer_columns(f"Step {number}", [each.questions[number] for each in everyone])
    data = [student]
    for index, lines in enumerate(everyone[0].data):
        if lines:
            data.append(Column(f"Step {index + 1}", [" ".join(each.data[index]) for each in everyone]))
    return workbook_of(
        [Worksheet("Answers", answers), _question_sheet(everyone, seed), Worksheet("Data", data)]
    )


def homework_zip(scenario: Scenario, name: str, assignment: Assignment) -> bytes:
    """Raises Fault if the lesson has one, or cannot be made into homework."""
    homework = Homework.of(scenario, name, assignment.seed)
    names = list(told_apart(assignment.students))
    everyone = []

    def publications() -> Iterator[Publication]:
        for version in homework.versions(names):
            everyone.append(_Answers.of(version))
            yield Publication(
                homework.title, f"Homework for {version.student}", list(step_blocks(version.tasks))
            )

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        if assignment.is_together:
            files = [_EVERYONE] * len(names)
            archive.writestr(_EVERYONE, pdf_of_all(homework.title, publications()))
        else:
            files = [f"{_FOLDER}/{stem}.pdf" for stem in file_stems(names)]
            for publication, file in zip(publications(), files, strict=True):
                archive.writestr(file, pdf_of(publication))
        archive.writestr(_KEY, _key(names, files, everyone, assignment.seed))
    return data.getvalue()
