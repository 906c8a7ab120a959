"""Finds the loops in machine code.

A backward jump is not always a loop, because compilers also move branches out of line. So we search
the control-flow graph for cycles.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from insight.explain.program import Instruction

CALL = re.compile(r"call|bl\b")  # x86-64 or aarch64
BRANCH = re.compile(r"j(?!mp)[a-z]+\s|b\.[a-z]+\s|[ct]bn?z\s")
NO_WAY_ON = re.compile(r"(jmp|ret)q?\b|br?\s")
Graph = dict[int, list[int]]  # for each instruction's address, the addresses that may run next


def graph_of(code: Sequence[Instruction]) -> Graph:
    graph: Graph = {instruction.address: [] for instruction in code}
    for instruction, following in zip(code, [*code[1:], None], strict=False):
        if following and not NO_WAY_ON.match(instruction.text):
            graph[instruction.address].append(following.address)
        if instruction.target in graph and not CALL.match(instruction.text):
            graph[instruction.address].append(instruction.target)
    return graph


def search(graph: Graph) -> Iterator[tuple[int, int, set[int]]]:
    """Finds the back edges by depth-first search. For each, it yields the loop's head, the
    instruction that jumps back to it, and all the addresses that were reached from the head."""
    reached: dict[int, int] = {}  # each address, and the order in which it was reached
    for start in graph:
        if start in reached:
            continue
        reached[start] = len(reached)
        path = {start: iter(graph[start])}
        ends: Graph = defaultdict(list)
        while path:
            here = next(reversed(path))
            there = next(path[here], None)
            if there is None:
                del path[here]
                yield from ((here, end, set(list(reached)[reached[here] :])) for end in ends[here])
            elif there in path:
                ends[there].append(here)
            elif there not in reached:
                reached[there] = len(reached)
                path[there] = iter(graph[there])


def inner_loops(code: Sequence[Instruction]) -> list[list[Instruction]]:
    """Returns the loops that contain no other loop."""
    graph = graph_of(code)
    before: Graph = defaultdict(list)
    for here, theres in graph.items():
        for there in theres:
            before[there].append(here)

    bodies: dict[int, set[int]] = {}
    for head, end, below in search(graph):
        body, waiting = bodies.setdefault(head, {head}), [end]
        while waiting:
            if (address := waiting.pop()) in below and address not in body:
                body.add(address)
                waiting += before[address]
    inner = [body for _, body in sorted(bodies.items()) if len(body & bodies.keys()) == 1]
    return [[instruction for instruction in code if instruction.address in body] for body in inner]


def calls_a_loop(body: Sequence[Instruction], graph: Graph) -> bool:
    """Whether this loop calls a function in `graph` that has a loop of its own. It is then an outer
    loop, though it holds no other."""
    waiting = [i.target for i in body if CALL.match(i.text) and i.target in graph]
    called: Graph = {}
    while waiting:
        if (address := waiting.pop()) not in called:
            called[address] = graph[address]
            waiting += graph[address]
    return any(search(called))
