"""Tables with a row for each person or each answer, such as a form's export: whose rows they are, and what a question counts."""

import re
from collections import Counter
from collections.abc import Sequence

from sodesk.files.tables import cells

STAMP = re.compile(r"time ?stamp|(start|completion|submission|last modified) (time|date)|submitted( at| on)?")
"""The headings that a form gives to the time of an answer."""
NAME = re.compile(r"(.* )?name|who( .*)?|(.* )?(student|pupil|member|participant|respondent|player)( .*)?")
ADDRESS = re.compile(r"(.* )?(e-?mail( address)?|username)")
PEOPLE = (NAME, re.compile(r"(.* )?(bench|table|team|pair|group)( .*)?"), ADDRESS)
"""The headings of columns that say whose a row is, the best first."""
COMMENTS = re.compile(r".*\b(comments?|notes?|remarks?|feedback|anything else)\b.*")
_LANDED = (
    r"(?:gets?|got|see|roll|throw|flip|lands?|landed|falls?|fell|comes? up|came up|shows?|showed|were|was)"
    r"(?: an?| on)?"
)
_QUESTION = re.compile(
    r"(?:^|[.,:;)] |\b(?:the|total|and|count|record) )(how many|how often|(?:number|no\.?|#) of)( [^?]+?)(?:\?|\. |$)",
    re.IGNORECASE,
)
"""Less its number, and any instructions before or after it."""
_PART = re.compile(r"(.+)\[(.+)\]")
_HOW_MANY = re.compile(
    r"how many (?:times )?"
    rf"(?:(?:did )?(?:you |it |(?:the|your) \w+ )?{_LANDED} (?=\w)|did )?"
    r"(.+?)(?: (?:did|do|were|was|came|come|have|you|in|out of|from) .*| \(.*)?",
    re.IGNORECASE,
)
_HOW_MANY_OF = re.compile(
    r"how many (?:of .*?|flips|tosses|throws|rolls|drops|spins) (?:were|came up|landed(?: on)?|showed) (.+)",
    re.IGNORECASE,
)
_HOW_MANY_DID = re.compile(r"how many of .*(?:did you|\ws) (\w+)", re.IGNORECASE)
_OUT_OF = re.compile(r"(.+?),? \(?out of \d+.*", re.IGNORECASE)
_TIMES_TRIED = re.compile(
    r"how many (times did you (flip|toss|throw|roll|drop|spin|flick|try)( it| (the|your) \w+)?"
    r"|[\w ]+ did you (plant|sow|try|attempt|test|inspect|check|examine|ask|survey)"
    r"|[\w ]+ (planted|sown|tried|attempted|tested|inspected|checked|examined|asked|surveyed))( in (all|total))?",
    re.IGNORECASE,
)
_NUMBERED_PLURAL = re.compile(r"(?<=\d)['’]?s$")
_COUNT = r"(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})\b"
_STATED_TRIES = (
    re.compile(rf"\b{_COUNT} (?:times|flips|tosses|throws|rolls|drops|spins|trials|tries)\b", re.IGNORECASE),
    re.compile(
        rf"\b(?:out of|in|from|(?<!\d )(?<!row )of) (?:your |the )?{_COUNT}(?! (?:second|minute|hour|day|week))",
        re.IGNORECASE,
    ),
)
"""The surest first. "Round 1 of 2", "a row of 3" and "in 5 minutes" state none."""
IN_ALL = re.compile(r"\b(total|altogether|in all)\b", re.IGNORECASE)


def subject_of(heading: str) -> str:
    """What a question counts: "heads" for "How many heads did you get?". Any other heading is its own subject."""
    text = cells.clean(heading[: cells.LONGEST_LABEL])
    text = text.rstrip("?:. ")
    if question := _QUESTION.search(text):
        text = f"how many{question[2]}"
    if _TIMES_TRIED.fullmatch(text):
        return "trials"
    for pattern in (_HOW_MANY_OF, _HOW_MANY_DID, _HOW_MANY, _OUT_OF):
        if found := pattern.fullmatch(text):
            return _NUMBERED_PLURAL.sub("", found[1])
    return heading


def asks_how_many(heading: str) -> bool:
    return subject_of(heading) != heading


def subjects_of(headings: Sequence[str]) -> list[str]:
    """A question in several parts has each in brackets. The headings stay as they are if two would become the same."""
    subjects = [subject_of(heading) for heading in headings]
    parts = [_PART.fullmatch(heading[: cells.LONGEST_LABEL].strip()) for heading in headings]
    questions = Counter(part[1] for part in parts if part)
    for i, part in enumerate(parts):
        if part and questions[part[1]] > 1:
            subjects[i] = part[2]
    return subjects if len(set(map(cells.key_of, subjects))) == len(set(headings)) else list(headings)


def stated_tries(heading: str) -> int | None:
    """20, for "How many heads in 20 flips?"."""
    for pattern in _STATED_TRIES:
        if asks_how_many(heading) and (found := pattern.search(heading[: cells.LONGEST_LABEL])):
            return int(found[1].replace(",", ""))
    return None
