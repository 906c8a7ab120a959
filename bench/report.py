"""Rows of the benchmark's report: a figure, and the target that it is held to."""

from collections.abc import Mapping


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def note(what: str, text: str) -> None:
    print(f"  {what:<44}{text}", flush=True)


def times(seconds: Mapping[str, float]) -> None:
    for name, value in sorted(seconds.items(), key=lambda item: item[1]):
        note(name, f"{value * 1e6:9.1f} us")


def _judge(what: str, value: float, unit: str, target: str, met: bool) -> None:
    note(what, f"{value:9.2f} {unit:<4} target {target:<14}{'met' if met else 'SHORT'}")


def at_most(what: str, value: float, limit: float, unit: str = "x") -> None:
    _judge(what, value, unit, f"at most {limit:g}", value <= limit)


def at_least(what: str, value: float, limit: float, unit: str = "x") -> None:
    _judge(what, value, unit, f"at least {limit:g}", value >= limit)


def against(ratio: float, what: str, limit: float | None, is_ceiling: bool = False) -> str:
    """A ratio and its target, short enough for several on a line."""
    if limit is None:
        return f"{ratio:6.2f}x {what}"
    met = ratio <= limit if is_ceiling else ratio >= limit
    return f"{ratio:6.2f}x {what} ({limit:g}: {'met' if met else 'SHORT'})"


def absent(peers: Mapping[str, object]) -> None:
    for name, found in peers.items():
        if not found:
            note(name, "   absent: not installed")


def lead_over(peer: str, seconds: Mapping[str, float], limit: float | None) -> None:
    """How many times faster the expert is than a peer, which may be absent."""
    what = f"{peer} / expert"
    if peer not in seconds:
        note(what, "   absent: not installed")
    elif limit is None:
        note(what, f"{seconds[peer] / seconds['expert']:9.2f} x")
    else:
        at_least(what, seconds[peer] / seconds["expert"], limit)
