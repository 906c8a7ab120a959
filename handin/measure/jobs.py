"""Measures hand-ins on this machine. Each job has physical cores of its own."""

import math
import os
import platform
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path

from handin.course.policy import Policy
from handin.intake.sources import Sources
from handin.measure.built_lab import Lab
from handin.results.machines import Machine
from handin.results.result import Result
from handin.results.store import Order, Store

LEAST_SECONDS = 0.01  # the least that the driver's --seconds accepts

Advance = Callable[[], None]


class OtherMachine(Exception):
    """This is not the kind of machine that the class is measured on."""


def physical_cores(
    among: set[int] | None = None, cpus: Path = Path("/sys/devices/system/cpu")
) -> list[int]:
    """One hardware thread of each core that we may use. Core 0 comes last, because it handles the
    most interrupts."""
    cores = {}
    for cpu in sorted(among or os.sched_getaffinity(0), reverse=True):
        siblings = cpus / f"cpu{cpu}/topology/thread_siblings_list"
        cores[siblings.read_text() if siblings.exists() else cpu] = cpu
    return list(cores.values())


def share_cores(lab: Lab, most_jobs: int) -> list[list[int]]:
    """The cores of each job, for as many jobs as this machine has room for."""
    if lab.policy.uses_threads() and lab.teams:
        return lab.teams.shares(most_jobs)
    cores = physical_cores(lab.fast_cores)
    count = min(most_jobs, len(cores))
    return [cores[k::count] for k in range(count)]


def is_quiet(result: Result | None, policy: Policy) -> bool:
    """Whether the result has every score that counts, and noise cannot have moved
    its total much."""
    return bool(result and not result.unscored(policy) and not result.is_too_noisy(policy))


def wants_another_try(result: Result, policy: Policy, tries_in_this_run: int) -> bool:
    """Whether to measure the hand-in again now. Each run of `grade` has its own allowance of tries
    for a result that is still in doubt."""
    if result.has_transfer_doubt(policy):
        return False  # A person has to decide, and measuring again would not change that.
    if result.is_too_noisy(policy):
        return tries_in_this_run < 1 + policy.remeasure
    if result.is_unconfirmed(policy):
        return tries_in_this_run < 2 + policy.remeasure
    return result.is_noisy(policy) and result.tries <= policy.remeasure


def is_settled(
    result: Result | None,
    policy: Policy,
    no_cuda: str | None = None,
    machine: Machine | None = None,
) -> bool:
    """Whether there is no reason to measure the hand-in again. `machine` is the class's machine.

    `no_cuda` says why this machine cannot run CUDA. A result that lacks only GPU scores is settled
    here if this machine would fail to give them for the same reason.
    """
    if not result or result.outcome == "harness_fault" or wants_another_try(result, policy, 0):
        return False
    if unscored := result.unscored(policy):
        return no_cuda == result.no_cuda != "" and all(map(policy.lab.is_on_gpu, unscored))
    return result.is_from(machine, policy)


def combine(old: Result, new: Result, policy: Policy) -> Result:
    """Merges two measurements of the same sources. The new one counts, unless it alone is noisy."""
    if is_quiet(old, policy):
        new = new.after(old) if is_quiet(new, policy) else old
    return replace(new, tries=old.tries + 1)


def _needs_its_second(result: Result, policy: Policy) -> bool:
    return result.tries == 1 and result.is_unconfirmed(policy)


def _seconds(policy: Policy, old: Result | None) -> float:
    """How long the next measurement may sample.

    A total needs two measurements, so each normally gets half of the course's seconds. A try after
    noise or a disagreement gets them all. So does one on the GPU, where sampling is a small part of
    the time anyway.
    """
    is_one_of_two = not old or _needs_its_second(old, policy)
    if is_one_of_two and not policy.accept_noisy and not policy.uses_gpu():
        return max(policy.seconds / 2, LEAST_SECONDS)
    return policy.seconds


def _time_of_next_try(policy: Policy) -> float:
    """The earliest time for another try, on the monotonic clock. In a class there is seldom a wait,
    because the other hand-ins take longer than this."""
    return time.monotonic() + policy.seconds / 2


def _wait_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))


def _next_core_first(cores: list[int]) -> list[int]:
    return [*cores[1:], cores[0]]


def measure_one(
    student: str, sources: Sources, lab: Lab, seed: int | None = None, last_start: float = math.inf
) -> Result:
    """Measures one hand-in as often as it needs, for `appeal` or an autograder. Beyond the
    two that a total needs, no try starts after the time `last_start` on the monotonic clock."""
    (cores,), policy = share_cores(lab, 1), lab.policy
    lab.warm_up(cores)
    result = lab.measure(student, sources, cores, seed, _seconds(policy, None))
    while wants_another_try(result, policy, result.tries):
        if time.monotonic() >= last_start and not _needs_its_second(result, policy):
            break
        _wait_until(_time_of_next_try(policy))
        cores = _next_core_first(cores)
        again = lab.measure(
            student, sources, cores, result.report["seed"], _seconds(policy, result)
        )
        result = combine(result, again, policy)
    return result


@dataclass(frozen=True)
class _Try:
    """One measurement that waits in the queue."""

    order: Order
    cores: list[int] = field(default_factory=list)  # the cores of the previous try, if any
    number: int = 1  # counted from the start of this run
    not_before: float = 0


def measure_all(
    orders: list[Order],
    lab: Lab,
    store: Store,
    shares: list[list[int]],
    advance: Advance = lambda: None,
) -> None:
    """Measures the hand-ins and stores their results, with one job for each list of cores in
    `shares`.

    Another program on the machine often runs for a minute, and slows only one core. So a hand-in's
    next try goes to the end of the queue, and starts on another core.
    """
    waiting, stopped = deque(map(_Try, orders)), False

    def job(share: list[int]) -> None:
        lab.warm_up(share)
        machine = _class_machine(lab, store)
        store.lab_versions.end_earlier_versions(lab.policy.lab)
        while True:
            try:
                this = waiting.popleft()
            except IndexError:
                return
            _wait_until(this.not_before)
            cores = _next_core_first(this.cores) if set(this.cores) == set(share) else share
            result = _measure(this.order, lab, store, cores, machine)
            if not result or not wants_another_try(result, lab.policy, this.number):
                advance()
            elif not stopped:
                later = _time_of_next_try(lab.policy)
                waiting.append(_Try(this.order, cores, this.number + 1, later))

    with ThreadPoolExecutor(len(shares)) as pool:
        try:
            for done in as_completed([pool.submit(job, share) for share in shares[: len(orders)]]):
                done.result()
        finally:
            stopped = True
            waiting.clear()


def _class_machine(lab: Lab, store: Store) -> Machine | None:
    """Returns the class's machine, or raises OtherMachine if this one differs from it. The first
    machine to measure a class becomes its machine, unless it lacks a GPU that the scores need."""
    here = Machine.of(lab.example, lab.policy)
    lacks_gpu = lab.no_cuda and lab.policy.uses_gpu()
    machine = store.claim.read() if lacks_gpu else store.claim.offer(here)
    if machine and not machine.is_like(here):
        raise OtherMachine(
            f"Nothing is measured on {platform.node()}, as its scores would not compare.\n"
            f"  The class's machine: {machine}\n  This one: {here}\n"
            "Grade on one like the class's, or add --move-here to measure the whole class again."
        )
    return machine


def _measure(
    order: Order, lab: Lab, store: Store, cores: list[int], machine: Machine | None
) -> Result | None:
    """Measures a hand-in once, and returns the result that it stored, if any.

    It locks the student, because a Slurm task of an earlier `grade` may still be running.
    """
    policy = lab.policy
    with store.lock(order.id):
        old = store.current(order, policy)
        if is_settled(old, policy, lab.no_cuda, machine):
            return None
        is_sound = old and old.outcome != "harness_fault"
        earlier = old if old and is_sound and old.is_from(machine, policy) else None
        seed = old.report["seed"] if old else None
        result = lab.measure(order.id, order.sources, cores, seed, _seconds(policy, earlier))
        if is_sound and result.outcome == "harness_fault":
            return None
        # The tries count from the start again once a machine can give a score that was lacking.
        if earlier and (not earlier.unscored(policy) or result.unscored(policy)):
            result = combine(earlier, result, policy)
        store.save(result)
        return result
