"""Makes each student's line of the gradebook, and the files grades.csv and grades.xlsx.

They are made afresh from the stored results at every run.
"""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import openpyxl
from openpyxl.cell import WriteOnlyCell

from handin.common import disk
from handin.common.text import inert, printable
from handin.course.policy import Points, Policy, Score
from handin.grades import final_grade, holds
from handin.grades.basis import Basis
from handin.grades.by_hand import ByHand
from handin.grades.copies import Copies
from handin.grades.final_grade import Mark
from handin.intake import reports
from handin.intake.hand_in import Class
from handin.publish import feedback
from handin.publish.standings import Standing, pseudonym, standing
from handin.results import moving
from handin.results.machines import Machine
from handin.results.result import Result
from handin.results.store import Store
from handin.roster import Student

Cell = str | float | None
FIRST_TITLES = ["id", "name", "status"]
FIGURES = ("cpe", "points")  # Each score has a column for each of these.
LAST_TITLES = ["earned", "days_late", "late_percent", "total", "correction", "notes"]
UNUSED_TITLES = ["id", "file", "reason"]


@dataclass(frozen=True)
class Line:
    """One student's line. It leaves out the bulky `Result`, as the whole class is
    held in memory."""

    basis: Basis
    status: str
    mark: Mark
    cpes: Points
    points: Points
    notes: list[str]
    needs_measuring: bool  # There is no total, and measuring again may give one.
    pseudonym: str
    standing: Standing
    grade: float | None  # the total in the platform's points
    worth: float
    reports: list[Path]
    group_feedback: str  # the feedback for a file that reaches a whole group
    has_own_words: bool  # whether the student's own feedback says more than the group's

    @property
    def student(self) -> Student:
        return self.basis.student


def close(
    basis: Basis,
    by_hand: ByHand,
    scale: tuple[float, float],
    policy: Policy,
    machine: Machine | None,
    store: Store,
) -> Line:
    """Works out one student's total, writes their feedback.txt, and returns their line.

    `machine` is the class's machine, and `scale` is as `Export.scale` returns it.
    """
    student, version, correction = basis.student, basis.graded, by_hand.correction
    order, result, hold = version.order, None, None
    if order and (result := store.current(order, policy)):
        store.save(result := replace(result, policy=policy))  # The weights may have changed.
        hold = holds.find(result, order.sources, policy, machine)
        if order.id != student.id:
            moving.share_result(result, student.id, store)
    status = result.status() if result else "not_measured" if order else version.work.absence
    none: Points = dict.fromkeys(policy.lab.score_kinds)
    cpes, points = (result.cpes, result.points) if result else (none, none)
    doubt = hold.reason if hold else ""
    if version.hand_in.is_order_unknown and version.repair is None:
        doubt = final_grade.UNKNOWN_ORDER
    mark = final_grade.mark(
        *(points, policy, basis.days.least, correction),
        maybe_later=not basis.days.are_known,
        doubt=final_grade.UNCLEAR_CORRECTION if by_hand.is_unclear else doubt,
        marked=by_hand.marked,
    )
    alias = pseudonym(student.id, store)
    worth, ceiling = scale
    paper = feedback.Paper(
        *(f"{policy.title}: {student.label}", status, mark, result),
        *(version.work.used, basis.own.unused),
        worth=worth,
        ceiling=ceiling,
        repair=version.repair or "",
        handed_in_by=basis.handed_in_by,
        pseudonym=alias,
    )
    text = feedback.compose(paper, policy)
    disk.write(store.folder(student.id) / "feedback.txt", text.encode())
    # The group's feedback uses only the group's corrections and marks, so that it tells nothing
    # about one member. It has no late penalty, as even that can differ between members.
    group_mark = final_grade.mark(
        points, policy, 0, by_hand.group_correction, doubt=doubt, marked=by_hand.group_marked
    )
    group_paper = replace(
        paper, heading=policy.title, mark=group_mark, pseudonym="", is_for_group=True
    )

    notes = [*filter(None, [mark.held]), *basis.notes, *(_notes(result) if result else [])]
    if correction.bonus and mark.total is None:
        notes.append("the bonus waits for a total; to give one now, set points")
    if hold or not result:
        needs_measuring = hold.needs_measuring if hold else bool(order)
    else:
        needs_measuring = bool(result.unscored(policy)) and not result.lacks_only_cuda(policy)
    return Line(
        *(basis, "held" if mark.held else status, mark, cpes, points, notes),
        needs_measuring=needs_measuring and mark.total is None,
        pseudonym=alias,
        standing=standing(status, result, notes, mark.held),
        grade=paper.grade,
        worth=worth,
        reports=[
            path
            for each in dict.fromkeys((basis.own, version))
            for path in reports.collected(store.folder(each.hand_in.id))
        ],
        group_feedback=feedback.compose(group_paper, policy),
        has_own_words=by_hand.has_own_words or bool(mark.penalty_percent),
    )


def unmarked(line: Line, policy: Policy) -> list[str]:
    """The parts that have to be marked before this student can have a total."""
    is_waiting = line.mark.total is None and line.basis.graded.order
    parts = policy.manual_shares() if is_waiting else ()
    return [part for part in parts if part not in line.mark.marked.points]


def plot_names(policy: Policy) -> list[str]:
    """The names of the class page's histograms: the points earned, and each score that counts."""
    return ["earned", *(name.lower() for name in policy.shares())]


def _notes(result: Result) -> list[str]:
    notes = []
    if result.is_noisy(result.policy):
        notes.append(f"still noisy at try {result.tries}")
    if result.outcome == "harness_fault":
        notes.append(result.messages.rpartition("\n")[2])
    elif unscored := result.unscored(result.policy):
        why = result.policy.lab.is_on_gpu(unscored[0]) and result.no_cuda
        notes.append(f"no {unscored[0]} score: {why or result.score(unscored[0])['note']}")
    return notes


def _listed_scores(lines: list[Line], policy: Policy) -> list[Score]:
    """The scores that get columns. Few courses use those whose data is on the GPU already, so such
    a score is listed only if it counts or somebody has it."""
    return [
        name
        for name, kind in policy.lab.score_kinds.items()
        if not kind.on_device or name in policy.shares() or any(x.cpes[name] for x in lines)
    ]


def are_our_titles(titles: Sequence[object]) -> bool:
    """Whether these are the titles of a grades.csv, whatever scores its lab has."""
    endings = tuple(f"_{figure}" for figure in (*FIGURES, "mark"))
    others = [title for title in titles if not str(title).endswith(endings)]
    return others == [*FIRST_TITLES, *LAST_TITLES]


def grade_files(lines: list[Line], copies: Copies, policy: Policy) -> dict[str, bytes]:
    scores = _listed_scores(lines, policy)
    titles = [*FIRST_TITLES, *(f"{s.lower()}_{f}" for s in scores for f in FIGURES)]
    titles += [*(f"{part}_mark" for part in policy.manual_shares()), *LAST_TITLES]

    def notes(line: Line) -> str:
        waiting = (f"{part} is not marked yet" for part in unmarked(line, policy))
        return "; ".join((*line.notes, *waiting, *copies.notes(line.basis.own.hand_in.id)))

    rows: list[list[Cell]] = [
        [
            *(line.student.id, line.student.name, line.status),
            *(_rounded(figures[name]) for name in scores for figures in (line.cpes, line.points)),
            *map(line.mark.marked.points.get, policy.manual_shares()),
            *(line.mark.earned, line.mark.days_late, line.mark.penalty_percent, line.mark.total),
            *(line.mark.correction.reason, notes(line)),
        ]
        for line in lines
    ]
    return {
        "grades.csv": _csv([titles, *rows]),
        # We write a workbook too, because Excel drops the leading zeros of ids in a CSV file, and
        # garbles the names.
        "grades.xlsx": workbook("grades", titles, map(_inert, rows)),
    }


def workbook(title: str, titles: list[str], rows: Iterable[list[Cell]]) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet(title)
    page.freeze_panes = "C2"
    page.column_dimensions["A"].width = page.column_dimensions["B"].width = 18
    page.append(titles)
    for row in rows:
        cells = [WriteOnlyCell(page, printable(v) if isinstance(v, str) else v) for v in row]
        for cell in cells:
            # Otherwise a name such as #REF! would be an error value.
            if isinstance(cell.value, str):
                cell.data_type = "s"
        page.append(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def write_unused(found: Class, store: Store) -> None:
    """Writes unused.csv, which lists every file that was not graded, with the reason."""
    rows = [["", *pair] for pair in found.unplaced]
    rows += [[key, *pair] for key, each in found.hand_ins.items() for pair in found.unused(each)]
    rows += [["", shown, "it is a system's or a tool's own file"] for shown in found.litter]
    disk.write(store.root / "unused.csv", _csv([UNUSED_TITLES, *rows]))


def _rounded(figure: float | None) -> float | None:
    return None if figure is None else float(f"{figure:.4g}")


def _inert(row: Iterable[Cell]) -> list[Cell]:
    return [inert(cell) if isinstance(cell, str) else cell for cell in row]


def _csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(map(_inert, rows))
    return text.getvalue().encode()
