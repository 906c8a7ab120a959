"""Reads and checks course.toml."""

import codecs
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zoneinfo import available_timezones

import tomli
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from handin.common import console, project_files
from handin.common.decoding import decode
from handin.common.errors import CannotGoOn
from handin.common.rendering import render
from handin.common.text import fold
from handin.course import language
from handin.course.description import DEFAULT, Description, describe, locate
from handin.course.policy import Json, Policy, as_list

MOST_BYTES = 1 << 20
MOST_SIZES = 16  # as in mk/lab/check-sizes.sh
MOST_WEIGHT = 1000
LISTS = ("n", "check_n", "forbid", "forbid_names")  # A single value may stand for such a list.
# mk/lab/lab.mk has the same pattern.
FORBIDDEN_NAME = re.compile(r"(::)?([A-Za-z_]\w*::)*[A-Za-z_]\w*(\*|::\*)?", re.ASCII)
RUNG_POINTS = 'write points from 0 to 100, "signpost" or "drop"'


@with_config(ConfigDict(extra="forbid"))
@dataclass
class CourseFile:
    """What pydantic checks. The setting above makes it refuse unknown keys in every table."""

    policy: Policy
    format: Literal[1]


def template(lab: Description, beside: Path) -> bytes:
    """The text of a new course file, with every key explained, to be saved in
    the folder `beside`."""
    place = lab.place
    if "/" in place:  # Without a slash, it would name a lab in labs/.
        way = os.path.relpath(place, beside)
        place = way if "/" in way else f"./{way}"
    return render("course.toml", lab=lab, place=place, defaults=Policy(lab))


def load(path: Path, keep_in: Path | None = None) -> Policy:
    """`keep_in` is a folder in which to keep what has to be built to describe the lab."""
    if path.stat().st_size > MOST_BYTES:
        raise CannotGoOn(f"{path} is larger than 1 MiB, so it is no course file")
    try:
        keys = tomli.loads(str(decode(path, None)))
        keys |= {key: as_list(keys[key]) for key in LISTS if key in keys}
        keys |= {"names_encoding": "encoding" in keys, "names_curve": "curve" in keys}
        keys["lab"] = _lab(path, keys, keep_in)
        if isinstance(keys.get("assignment"), str) and keys["assignment"]:
            keys["assignment"] = str((path.parent / keys["assignment"]).resolve())
        stored = {"format": keys.pop("format", 1), "policy": keys}
        policy = TypeAdapter(CourseFile).validate_python(stored).policy
        codecs.lookup(policy.encoding)
    except (tomli.TOMLDecodeError, LookupError) as error:
        raise CannotGoOn(f"{path}: {error}") from None
    except ValidationError as error:
        raise CannotGoOn(f"{path}: {_explain(error)}") from None
    if len(policy.rungs) < len(keys.get("rungs", ())):
        raise CannotGoOn(f"{path}: rungs: one is there twice, by its name and by its number")
    if contradiction := next(_contradictions(policy), None):
        raise CannotGoOn(f"{path}: {contradiction}")
    for key in ("percent_per_day", "most_percent"):
        if 0 < (percent := getattr(policy.late, key)) < 1:
            console.warn(
                f"{path}: late.{key} is {percent:g}, which is less than 1%."
                f" For {100 * percent:g}%, write {100 * percent:g}."
            )
    return policy


def _lab(path: Path, keys: Json, keep_in: Path | None) -> Description:
    if not isinstance(keys.get("lab", ""), str):
        raise CannotGoOn(f"{path}: lab: write a name or a folder, in quotes")
    try:
        place = locate(keys["lab"], path.parent) if "lab" in keys else DEFAULT
    except CannotGoOn as error:
        raise CannotGoOn(f"{path}: lab: {error}") from None
    # The course's `cc` has not been checked yet, and every compiler gives the same description of a
    # lab. So the system's compiler is used if there is one.
    return describe(place, "cc" if shutil.which("cc") else str(keys.get("cc", "cc")), keep_in)


def _explain(error: ValidationError) -> str:
    """Puts pydantic's first complaint into words for the instructor."""
    first = error.errors()[0]
    place = [part for part in first["loc"] if isinstance(part, str) and part != "policy"]
    if place[0] == "rungs" and len(place) > 1:
        return f"rungs.{place[1]}: {RUNG_POINTS}"
    key = ".".join(place)
    plainer = {
        "unexpected_keyword_argument": "there is no such key here",
        "datetime_type": "write a date and a time without quotes, like 2027-03-01 23:59:00",
        "string_pattern_mismatch": f"{first['input']!r} holds a character that it may not",
    }
    return f"{key}: {plainer.get(first['type'], first['msg'])}"


def _contradictions(policy: Policy) -> Iterator[str]:
    """Yields a message for each setting that conflicts with another, or with the lab."""
    lab = policy.lab
    if policy.language != "en" and not language.catalogues(policy):
        known = ", ".join(["en", *sorted(path.stem for path in project_files.ROOT.glob("po/*.po"))])
        yield f"language: there is no {policy.language}.po; the languages are {known}"
    if (zone := policy.late.time_zone) and zone not in available_timezones():
        yield f'late.time_zone: there is no zone {zone!r}; write one like "America/New_York"'
    for name in policy.forbid_names or ():
        if not FORBIDDEN_NAME.fullmatch(name):
            yield f'forbid_names: {name!r} is not one name; write ["qsort", "std::sort", "cblas_*"]'
    device_n = () if policy.device_n is None else (policy.device_n,)
    for key, sizes in (("n", policy.n), ("check_n", policy.check_n), ("device_n", device_n)):
        if not all(1 <= size <= lab.largest_n for size in sizes):
            yield f"{key}: a size must be from 1 to {lab.largest_n}"
        if len(sizes) > MOST_SIZES:
            yield f"{key}: there may be at most {MOST_SIZES} sizes"
    for key, table in (("weights", policy.weights), ("fixed", policy.fixed)):
        for name in table.keys() - lab.score_kinds.keys():
            yield f"{key}.{name}: {lab.name} has no such score, only {', '.join(lab.score_kinds)}"
    for name, weight in policy.weights.items():
        if not 0 <= weight <= MOST_WEIGHT:
            yield f"weights.{name}: it must be from 0 to {MOST_WEIGHT}"
    taken = {"id", "comment", *map(fold, lab.score_kinds)}
    for name, weight in policy.manual.items():
        if not re.fullmatch(r"\w[\w-]{0,39}", name) or not fold(name) or fold(name) in taken:
            yield f"manual.{name}: name a part with one word, that is not id, comment or another's"
        if not 0 <= weight <= MOST_WEIGHT:
            yield f"manual.{name}: it must be from 0 to {MOST_WEIGHT}"
        taken.add(fold(name))
    if not policy.shares():
        yield "weights: at least one must be above 0"
    if not policy.cuda and policy.uses_gpu():
        yield "a CUDA score has a weight, but cuda is false"
    for name, fixed in policy.fixed.items():
        if fixed.cref <= fixed.cbest:
            yield f"fixed.{name}: cref must be above cbest"
    for name, points in policy.rungs.items():
        if not (rung := lab.rung(name)):
            known = ", ".join(rung.name for rung in lab.rungs) or "none"
            yield f"rungs.{name}: {lab.name} has no such rung; it has {known}"
        elif not isinstance(points, str) and not 0 <= points <= 100:
            yield f"rungs.{rung.name}: {RUNG_POINTS}"
