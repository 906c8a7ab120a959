"""Writes what one student reads: the grade, how it came about, and what failed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from handin.common.text import one_line, printable
from handin.course import language
from handin.course.description import CPP_SUFFIXES
from handin.course.language import tr
from handin.course.policy import Policy
from handin.grades import final_grade, holds
from handin.grades.final_grade import Mark
from handin.intake import reports
from handin.publish import row_feedback
from handin.results.result import Result

MOST_UNUSED = 20


@dataclass(frozen=True)
class Paper:
    """All that the feedback says about one student's hand-in."""

    heading: str
    status: str
    mark: Mark
    result: Result | None
    used: dict[str, str] = field(default_factory=dict)
    unused: list[tuple[str, str]] = field(default_factory=list)
    worth: float = 100  # what a total of 100 is worth on the platform
    ceiling: float = math.inf  # the highest grade that the platform accepts
    repair: str = ""  # a marker's changes, as a diff
    handed_in_by: str = ""  # the partner who handed it in, if it was not this student
    pseudonym: str = ""
    is_for_group: bool = False  # A group's feedback gives no grade, as each member has their own.

    def on_platform(self, points: float) -> float:
        return round(points / 100 * self.worth, 2)

    @property
    def grade(self) -> float | None:
        total = self.mark.total
        return None if total is None else min(self.on_platform(total), self.ceiling)


def compose(paper: Paper, policy: Policy) -> str:
    with language.of_course(policy):
        return _compose(paper, policy)


def _compose(paper: Paper, policy: Policy) -> str:
    result = paper.result if paper.result and paper.result.outcome != "harness_fault" else None
    parts = [
        one_line(paper.heading),
        "\n".join(filter(None, _opening(paper, policy))),
        _section(tr("How it adds up"), _sums(paper, result, policy)),
        _section(tr("The marker's comment"), paper.mark.marked.comment.splitlines()),
    ]
    if result:
        parts += [
            _section(tr("What failed"), row_feedback.failures(result)),
            _section(tr("The compiler's messages"), tr(result.messages.rstrip()).splitlines()),
            _section(tr("Your rows"), row_feedback.rows(result)),
        ]
    parts += [
        _section(tr("A marker made these changes before it was graded"), paper.repair.splitlines()),
        _section(tr("Files"), _files(paper)),
    ]
    if policy.language != "en":
        parts.append(tr("A model translated this text."))
    if paper.pseudonym:  # This line must be last: overwriting.py recognises our feedback by it.
        alias = paper.pseudonym
        parts.append(tr(f"On the class's published leaderboard, if there is one, you are {alias}."))
    return printable("\n\n".join(filter(None, parts)) + "\n")


def explain(status: str) -> str:
    return {
        "missing": tr("Nothing was handed in."),
        "refused": tr("The hand-in was refused, for the reason below."),
        "no_source": tr("The hand-in holds no C source, so there was nothing to compile."),
        "not_measured": tr("The hand-in has not been measured yet."),
        "harness_fault": tr(
            "The grading harness failed. That is not your fault, and it is not a zero."
        ),
        "skipped": tr("The grading machine could not run all that counts. That is not a zero."),
        "compile_error": tr("The hand-in does not compile. The compiler's messages are below."),
        "wrong": tr("A graded row or the table has a mistake, which is described below."),
        "crashed": tr("A graded row crashed."),
        "timeout": tr("A graded row ran out of time."),
        "no_row": tr("The table has no row for one of the scores that count."),
    }.get(status, "")


def _opening(paper: Paper, policy: Policy) -> Iterator[str]:
    if paper.is_for_group:
        yield tr("This is for all who share this hand-in. Your own grade is in the gradebook.")
    elif paper.grade is None:
        yield tr("You have no grade yet.")
    else:
        yield tr(f"Your grade is {paper.grade:.2f} out of {paper.worth:g}.")
    yield explain(paper.status)
    yield holds.for_student(paper.mark.held)
    if paper.mark.held == final_grade.UNKNOWN_DAYS and paper.mark.days_late:
        yield tr("It came late, and the instructor has yet to say by how many days.")
    elif paper.mark.held == final_grade.UNKNOWN_DAYS:
        yield tr("The instructor has yet to say whether it counts as late.")
    elif paper.mark.held in (final_grade.UNKNOWN_ORDER, final_grade.UNCLEAR_CORRECTION):
        yield tr("The instructor has a question to settle first. That is not a zero.")
    table = next(iter(paper.used.values()), "")
    if paper.status == "compile_error" and policy.lab.is_cpp and table.endswith(".c"):
        yield tr(f"This lab takes C++, so {one_line(table)} was compiled as C++.")
    elif (
        paper.status == "compile_error"
        and not policy.lab.is_cpp
        and table.lower().endswith(CPP_SUFFIXES)
    ):
        yield tr(f"This lab takes C and not C++, so {one_line(table)} was compiled as C.")
    if paper.handed_in_by:
        yield tr(f"{one_line(paper.handed_in_by)} handed this in for your group.")


def _section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(f"  {line}".rstrip() for line in lines)
    return body and f"{title}\n{body}"


def _sums(paper: Paper, result: Result | None, policy: Policy) -> Iterator[str]:
    """The lines that show how the grade adds up, in the platform's points."""

    def part(name: str, points: float | None, share: float) -> str:
        most = paper.on_platform(100 * share)
        if points is None:
            return tr(f"{name}: no points yet, out of {most:g}.")
        return tr(f"{name}: {paper.on_platform(points * share):.2f} out of {most:g}.")

    is_in_doubt = paper.mark.measured is None and bool(paper.mark.held)
    for name, share in policy.shares().items() if result else ():
        points = result.points[name] if result and not is_in_doubt else None
        yield part(name, points, share * policy.measured_share())
        if result and not is_in_doubt:
            yield from (f"  {remark}" for remark in row_feedback.remarks(result, name, policy))
    for name, share in policy.manual_shares().items() if paper.status != "missing" else ():
        if name in paper.mark.marked.points or not paper.is_for_group:
            yield part(name, paper.mark.marked.points.get(name), share)
    yield from _adjustments(paper, policy)


def _adjustments(paper: Paper, policy: Policy) -> Iterator[str]:
    mark, correction = paper.mark, paper.mark.correction
    is_late = mark.days_late and policy.late.percent_per_day and not mark.held
    days, cost = mark.days_late, mark.penalty_percent
    if correction.points is not None:
        yield tr(f"The instructor has set your points to {paper.on_platform(correction.points):g}.")
    elif is_late and correction.waive_late:
        yield tr("It came late, but the instructor has waived the penalty.")
    elif is_late and days == 1:
        yield tr(f"It came 1 day late, which costs {cost:g}% of your points.")
    elif is_late:
        yield tr(f"It came {days} days late, which costs {cost:g}% of your points.")
    if correction.percent != 100:
        yield tr(f"You keep {correction.percent:g}% of your points.")
    if correction.bonus > 0:
        yield tr(f"The instructor adds {paper.on_platform(correction.bonus):g} to your points.")
    elif correction.bonus < 0:
        yield tr(f"The instructor takes {paper.on_platform(-correction.bonus):g} off your points.")
    if correction.reason:
        yield tr(f"The instructor's reason: {one_line(correction.reason)}")
    if mark.is_capped or (mark.total and paper.on_platform(mark.total) > paper.ceiling):
        yield tr("A grade cannot be above the maximum.")


def _files(paper: Paper) -> Iterator[str]:
    for name, shown in paper.used.items():
        if shown.endswith(name):
            yield tr(f"graded    {one_line(shown)}")
        else:
            yield tr(f"graded    {one_line(shown)}, as {one_line(name)}")
    unused = sorted(paper.unused, key=lambda pair: not pair[1].startswith("refused"))
    for shown, reason in unused[:MOST_UNUSED]:
        if reason == reports.FOR_THE_MARKER:
            yield tr(f"to mark   {one_line(shown)}")
        else:
            yield tr(f"not used  {one_line(shown)}: {tr(one_line(reason))}")
    if len(unused) > MOST_UNUSED:
        yield tr(f"There are {len(unused) - MOST_UNUSED} more.")
