"""What measuring one hand-in gave. It is stored as the driver's JSON plus one key, "handin"."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Literal, get_args

from handin.common import disk
from handin.common.errors import CannotGoOn
from handin.course.description import Description
from handin.course.policy import Json, Points, Policy, Score, known_fields
from handin.results.machines import Machine
from handin.results.older_formats import results as older

FORMAT = 1
Outcome = Literal["ran", "compile_error", "harness_fault"]
MOST_DOUBT = 2  # A total is held if it could be off by more points than this.
MOST_OTHERS = 3
# The fields of a report that `Result.others` keeps.
SUMMARY = ("time", "noisy", "disturbed", "scores")
FIGURE = (int, float, type(None))
OWN_TYPES = dict.fromkeys(("id", "sources_sha256", "time", "no_cuda", "messages", "table"), str)
ENTRY_TEXTS = ("source", "problem", "device", "description", "status", "verdict", "detail")
UNMEASURED = dict.fromkeys(("points", "cpe", "index")) | {"note": "it was not measured"}


class Damaged(CannotGoOn):
    """A stored result cannot be read, or holds impossible values."""


@dataclass(frozen=True)
class Result:
    """`report` is the driver's JSON, and `table` is what the driver printed."""

    id: str
    sources_sha256: str
    files: list[str]
    policy: Policy
    time: str
    host: str
    no_cuda: str  # why that machine could not run CUDA rows
    outcome: Outcome
    messages: str  # the compiler's messages, or the cause of a fault
    table: str
    report: Json
    tries: int = 1
    # The rungs that the policy dropped when this was measured.
    dropped_rungs: list[str] = field(default_factory=list)
    # The summaries of earlier measurements that noise did not spoil, newest first. None means that
    # the result was stored without this field, and needs no second measurement.
    others: list[Json] | None = None
    # "handin" as it was read, so that saving keeps any fields that we do not know.
    as_stored: Json = field(default_factory=dict, compare=False)

    @property
    def cpes(self) -> Points:
        return self._each("cpe")

    @property
    def points(self) -> Points:
        return self._each("points")

    def _each(self, key: str) -> Points:
        return {name: self.score(name)[key] for name in self.policy.lab.score_kinds}

    def score(self, name: Score) -> Json:
        """The report's entry for a score. It is UNMEASURED if the lab gained the
        score only later."""
        score: Json = self.report["scores"].get(name, UNMEASURED)
        return score

    @property
    def lab(self) -> str:
        return str(older.report(self.report)["lab"])

    @property
    def lab_hash(self) -> str:
        return str(older.report(self.report)["lab_hash"])

    @property
    def measured_at(self) -> datetime:
        return datetime.fromisoformat(self.time)

    @property
    def was_disturbed(self) -> bool:
        return bool(older.report(self.report)["disturbed"])

    def is_of(self, lab: Description, earlier_hashes: Collection[str] = ()) -> bool:
        """Whether this was measured under the lab as it is now, or as it was with one of the
        hashes."""
        return self.lab == lab.name and self.lab_hash in (lab.hash, *earlier_hashes)

    def own_rows(self) -> list[Json]:
        return [entry for entry in self.report["entries"] if entry["source"] == "student"]

    def graded_rows(self) -> dict[Score, Json | None]:
        """The entry of the graded row, for each score that counts. If there is no such row, it is
        the entry that says what is wrong with the table, or else None."""
        own = self.own_rows()
        fault = next((entry for entry in own if entry["problem"] == "table"), None)
        graded = {}
        for name in self.policy.shares():
            place = self.policy.lab.score_kinds[name].problem, self.score(name)["index"]
            twins = [row for row in own if (row["problem"], row["index"]) == place]
            # A row has an entry for each case and size, and is only as good as the worst.
            graded[name] = min(twins, key=lambda row: row["status"] == "ok", default=fault)
        return graded

    def status(self) -> str:
        """The first thing that went wrong with a score that counts, or "ok"."""
        if self.outcome != "ran":
            return self.outcome
        if self.unscored(self.policy):
            return "skipped"
        for row in self.graded_rows().values():
            status: str = row["status"] if row and row["status"] != "skipped" else "no_row"
            if status != "ok":
                return status
        return "ok"

    def is_for(
        self, sources_sha256: str, policy: Policy, earlier_hashes: Collection[str] = ()
    ) -> bool:
        """Whether this result can serve for those sources under that policy, without measuring
        again."""
        is_same = self.sources_sha256 == sources_sha256 and self.is_of(policy.lab, earlier_hashes)
        lacks_any = any(self.lacks_yardsticks(name, policy) for name in policy.shares())
        return is_same and self.policy.measures_like(policy) and not lacks_any

    def parts(self, name: Score) -> list[Json]:
        """The figures that a score is made from, with one entry for each case and size."""
        return older.parts(self.score(name), name, self.report, self.policy)

    def lacks_yardsticks(self, name: Score, policy: Policy) -> bool:
        """Whether `policy` scores against a yardstick that was not measured together
        with the row."""
        if not (parts := self.parts(name)) or name in policy.fixed:
            return False
        # A slow yardstick was stopped, and scoring again has shown that its bound will not do.
        if self.score(name).get("needs_yardsticks") and self.policy.scores_like(policy):
            return True
        kind = self.policy.lab.score_kinds[name]
        absent = set(self.dropped_rungs) | older.unmeasured_rungs(self.report, policy)
        absent |= {
            row["rung"]
            for row in self.report["entries"]
            if (row["source"], row["problem"], row["device"], row["status"])
            == ("rung", kind.problem, kind.device, "skipped")
        }
        steps = {number for number, points in policy.ladder().items() if points is not None}
        return not parts[0]["baseline"] or (policy.curve == "ladder" and bool(steps & absent))

    def unscored(self, policy: Policy) -> list[Score]:
        """The scores that count, and that this result lacks."""
        return [name for name in policy.shares() if self.score(name)["points"] is None]

    def lacks_only_cuda(self, policy: Policy) -> bool:
        """Whether the scores that it lacks need a GPU or nvcc, which its machine did not have."""
        faults = [row for row in self.own_rows() if row["problem"] == "table"]
        is_unbuilt = any(row["status"] == "skipped" for row in faults)
        need_gpu = all(map(policy.lab.is_on_gpu, self.unscored(policy)))
        return bool(self.no_cuda) and (is_unbuilt or need_gpu)

    def is_from(self, machine: Machine | None, policy: Policy) -> bool:
        return not machine or machine.is_like(Machine.of(self.report, policy))

    def has_transfer_doubt(self, policy: Policy) -> bool:
        """Whether a graded CUDA row may have left its work to the CPU. The check is in
        harness/measure/transfer_check.c."""
        kinds = policy.lab.score_kinds
        graded = {(kinds[name].problem, self.score(name)["index"]) for name in policy.shares()}
        doubted = (row for row in self.own_rows() if row.get("transfer_doubt"))
        return any((row["problem"], row["index"]) in graded for row in doubted)

    def is_too_noisy(self, policy: Policy) -> bool:
        """Whether noise could have moved the total by more than MOST_DOUBT points."""
        if not self.report["noisy"] or policy.accept_noisy or self.unscored(policy):
            return False
        return self._doubt(policy) > MOST_DOUBT

    def is_noisy(self, policy: Policy) -> bool:
        """Whether noise could have changed the result at all. A wrong answer gets 0 either way, but
        a row that ran out of time may have been held up."""
        timed_out = any(row["status"] == "timeout" for row in self.own_rows())
        could_change = timed_out or bool(self.unscored(policy)) or self._doubt(policy) > 0
        return self.report["noisy"] and could_change

    def _doubt(self, policy: Policy) -> float:
        """How far the total's range reaches, up or down."""
        down = up = 0.0
        for name, share in policy.shares().items():
            score = self.score(name)
            low, high = older.points_range(score, name, self.own_rows(), self.policy)
            down += share * (score["points"] - low)
            up += share * (high - score["points"])
        return max(down, up)

    def summary(self) -> Json:
        """The fields of the report that a later measurement keeps in its `others`."""
        return {key: self.report[key] for key in SUMMARY if key in self.report}

    def other_measurements(self) -> list["Result"]:
        return [replace(self, report=self.report | each, others=None) for each in self.others or ()]

    def after(self, earlier: "Result") -> "Result":
        """Returns this measurement, with an earlier one of the same sources added
        to its `others`."""
        others = [earlier.summary(), *(earlier.others or ())]
        return replace(self, others=others[:MOST_OTHERS])

    def is_unconfirmed(self, policy: Policy) -> bool:
        """Whether the total still needs a second measurement that agrees with this one.

        Another program on the machine can change a score without leaving a trace in the run, but it
        rarely changes two runs in the same way.
        """
        if self.others is None or policy.accept_noisy or self.unscored(policy):
            return False
        shares = policy.shares()
        reach = sum(shares[name] * (self.score(name)["noise_could_move"] or 0) for name in shares)
        # A measurement that noise could not move is enough by itself, but cannot overrule another.
        return (reach > MOST_DOUBT or bool(self.others)) and not any(
            self._agrees_with(other, policy) for other in self.other_measurements()
        )

    def _agrees_with(self, other: "Result", policy: Policy) -> bool:
        if other.unscored(policy) or other.is_too_noisy(policy):
            return False
        difference = sum(
            share * (self.score(name)["points"] - other.score(name)["points"])
            for name, share in policy.shares().items()
        )
        return bool(round(abs(difference), 2) <= MOST_DOUBT)

    def to_json(self) -> Json:
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        stored = own.pop("as_stored")
        if not self.dropped_rungs:
            del own["dropped_rungs"]
        if self.others is None:
            del own["others"]
        is_same = stored and self._has_policy(_stored_policy(stored))
        own |= {"format": FORMAT, "policy": stored["policy"] if is_same else self.policy.to_json()}
        return {**own.pop("report"), "handin": stored | own}

    def _has_policy(self, stored: Policy) -> bool:
        """Whether the stored policy can be saved again as it is. A result from before an upgrade
        keeps the description of the lab that it was measured under."""
        is_of_this_lab = self.is_of(self.policy.lab)
        return stored == (self.policy if is_of_this_lab else replace(self.policy, lab=stored.lab))

    def save(self, path: Path) -> None:
        disk.write(path, f"{json.dumps(self.to_json(), ensure_ascii=False, indent=1)}\n".encode())

    @staticmethod
    def load(path: Path) -> "Result":
        try:
            report = json.loads(path.read_bytes())
            own = report.pop("handin")
            if own["format"] > FORMAT:
                raise CannotGoOn(f"{path} was written by a newer rowcol-handin")
            read = {"policy": _stored_policy(own), "report": report, "as_stored": own}
            result = Result(**known_fields(Result, own) | read)
            result._check()
            return result
        except (ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
            raise Damaged(f"{path} is damaged ({error!r}); grade measures it again") from None

    def _check(self) -> None:
        """Raises an exception unless every field that grading relies on has a possible value."""
        _check_types(vars(self), OWN_TYPES | {"tries": int, "files": list})
        _check_types(self.report, {"seed": int, "noisy": bool, "entries": list})
        _check_types(self.report["machine"], {"cpu": str, "compiler": str})
        if self.outcome not in get_args(Outcome) or set(map(type, self.files)) != {str}:
            raise ValueError("its outcome or its files are impossible")
        if self.outcome == "ran" and not self.report["entries"]:
            raise ValueError("it has no entries")
        for entry in self.report["entries"]:
            _check_types(entry, dict.fromkeys(ENTRY_TEXTS, str) | {"index": int})
            _check_types(entry, dict.fromkeys(("cpe_low", "cpe_high"), FIGURE))
        has_its_labs_scores = self.report["scores"].keys() == self.policy.lab.score_kinds.keys()
        if not (has_its_labs_scores or older.is_from_version_1(self.report)):
            raise ValueError("its scores are not its lab's")
        for name, stored in self.report["scores"].items():
            score = {"points_low": None, "points_high": None} | stored
            points = ("points", "points_low", "points_high")
            _check_types(score, dict.fromkeys((*points, "index", "cpe"), FIGURE))
            _check_types(score, {"note": (str, type(None))})
            if not all(0 <= (score[key] or 0) <= score["max"] < 1000 for key in points):
                raise ValueError(f"the points of {name} are out of range")
            if score["points"] and not 0 < (score["cpe"] or 0) < 1e15:
                raise ValueError(f"{name} has points but no CPE")
            for part in self.parts(name):
                yardsticks = filter(None, (part["baseline"], part["expert"]))
                for cpe, low, high in (part["row"], *yardsticks, *part["rungs"].values()):
                    # A yardstick that was stopped has no high end.
                    has_high = high is None or 0 < high < 1e15
                    if not (0 < cpe < 1e15 and 0 <= low < 1e15 and has_high):
                        raise ValueError(f"a CPE of {name} is out of range")
        self.status()
        self.measured_at.timestamp()
        for other in self.other_measurements():
            other._check()


def _stored_policy(own: Json) -> Policy:
    return Policy.from_json(older.policy(own["policy"]))


def _check_types(values: Json, types: Mapping[str, type | tuple[type, ...]]) -> None:
    for key, wanted in types.items():
        if not isinstance(values[key], wanted):
            raise TypeError(f"{key} is {values[key]!r:.40}")
