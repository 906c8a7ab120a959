"""What make explain concludes from machine code and reports, without building anything."""

from pathlib import Path

import pytest

from insight.explain import addresses, advice, cachegrind, explaining, loops
from insight.explain.program import Instruction, Line

LINE = Line.at("a.c", 1)


def body(*texts):
    return [Instruction(k, text, 0, (LINE,)) for k, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("load", "step"),
    [
        ("add    {:#x}(%rax),%edx", "add    ${:#x},%rax"),
        ("ldr w1, [x0, #{}]", "add x0, x0, #{:#x}"),
    ],
)
@pytest.mark.parametrize(
    ("offsets", "length", "jump"),
    [
        (range(0, 256, 4), 256, 0),
        (range(-1024, 1024, 64), 2048, 0),
        ([row + k for row in (0, 2048) for k in range(0, 256, 4)], 256, 0),
        ([0], 2048, 2048),
        (range(0, 16, 4), 256, 256),
        (range(0, 8192, 2048), 8192, 8192),
    ],
)
def test_a_long_step_is_a_jump_only_if_it_skips_data(load, step, offsets, length, jump):
    assert addresses.longest_jump(body(*map(load.format, offsets), step.format(length))) == jump


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("add    $0x4,%rax", "fetches the data 16.0 times over"),
        ("dec    %ecx;movslq %ecx,%rax;sub    %r8,%rax", "fetches the data 16.0 times over"),
        ("inc    %ecx;mov    %ecx,%eax;imul   %r8d,%eax", "walk down a column"),
        ("add    $0x40,%rax", "walk down a column"),
        ("add    $0xffffffff,%eax;movslq %eax,%rax", "fetches the data 16.0 times over"),
        ("add    %r8,%rax", "walk down a column"),
        ("add    $0x800,%rax", "walk down a column"),
        ("add    $0xfffffffffffff800,%rax", "walk down a column"),
        ("inc    %ecx;movslq %ecx,%rax;movslq (%rbx,%rax,4),%rax", "addresses from the data"),
        ("inc    %rcx;mov    (%rbx,%rcx,4),%esi;lea    (%rsi,%r8,1),%rax", "from the data"),
        ("mov    0x8(%rax),%rax", "addresses from the data"),
        ("mov    0x8(%rsp),%rsi;mov    (%rsi),%rsi;add    %rsi,%rax", "walk down a column"),
    ],
)
def test_many_passes_are_not_called_a_walk_down_a_column(step, says):
    loop = advice.inner_loop(body(*step.split(";"), "add    (%rdi,%rax,4),%edx"), {LINE})
    mine = cachegrind.Profile(1)
    mine.lines[LINE].update(D1mr=cachegrind.CALLS)
    (said,) = advice.wasted_fetches(advice.Evidence(mine, None, [loop], 1 / 16, 1, 0))
    assert says in said


@pytest.mark.parametrize(
    ("worst", "place"),
    [("own", "a.c:1"), ("inlined", "a.c:1, a.c:2 (algo.h:7)"), ("called", "a.c:3 (algo.h:9)")],
)
def test_a_branch_in_a_library_is_blamed_on_the_lines_that_use_it(worst, place):
    own = [Line.at("a.c", number) for number in (1, 2, 3, 4)]
    lines = {"own": own[0], "inlined": Line.at("/lib/algo.h", 7)}
    lines["called"] = Line.at("/lib/algo.h", 9)
    code = [
        Instruction(1, "jb", 1, (lines["inlined"], own[0])),
        Instruction(2, "jb", 2, (lines["inlined"], own[1])),
        Instruction(3, "call", 50, (own[2],)),
        Instruction(4, "ret", 0, (own[3],)),
        Instruction(50, "push", 0, (Line.at("/lib/algo.h", 8),)),
        Instruction(51, "jb", 50, (lines["called"],)),
    ]
    mine, callers = cachegrind.Profile(1), advice.own_callers(code, set(own))
    mine.lines[lines[worst]].update(Bcm=cachegrind.CALLS)
    evidence = advice.Evidence(mine, None, [], 1 / 16, 20, 2, callers=callers)
    (said,) = advice.unpredictable_branch(evidence, cachegrind.Profile(1))
    assert said.startswith(f"{place}: ")


@pytest.mark.parametrize(
    ("steps", "is_blamed"),
    [
        (["vpminsd (%rax),%ymm0,%ymm1"], False),
        (["vpminsd (%rax),%ymm0,%ymm1", "add    (%rax),%edx"], False),
        (["cmp    (%rax),%rdx"], True),
        (["vptest %ymm0,%ymm0"], True),
        (["pxor   %xmm0,%xmm0"], True),
    ],
    ids=["vectors", "vectors and their leftovers", "a search", "a search by vectors", "scalars"],
)
def test_the_end_of_a_loop_is_blamed_only_if_it_may_depend_on_the_data(steps, is_blamed):
    line = Line.at("a.c", 1)
    end = Instruction(2, "jne    1", 1, (line,))
    found = [advice.inner_loop([Instruction(1, step, 0, (line,)), end], {line}) for step in steps]
    mine = cachegrind.Profile(1)
    mine.lines[line].update(Bcm=cachegrind.CALLS)
    evidence = advice.Evidence(mine, None, found, 1 / 16, 20, 2)
    assert bool(list(advice.unpredictable_branch(evidence, cachegrind.Profile(1)))) == is_blamed


@pytest.mark.parametrize(
    ("step", "is_packed"),
    [
        ("vfmadd231pd %zmm1,%zmm2,%zmm3", True),
        ("fmla   v0.2d, v1.2d, v2.2d", True),
        ("vfmadd231sd %xmm1,%xmm2,%xmm3", False),
    ],
)
def test_a_loop_of_vector_multiply_adds_counts_as_vectorised(step, is_packed):
    assert (loops.verdict_on([body(step)], loops.NO_REASON) == loops.PACKED) == is_packed


@pytest.mark.parametrize(("in_callee", "reported"), [("jne    50", []), ("nop", [loops.CALLS])])
def test_a_loop_around_a_function_with_a_loop_is_no_inner_loop(in_callee, reported):
    outer, inner = Line.at("a.c", 9), Line.at("a.c", 2)
    code = [
        Instruction(1, "call   50", 50, (outer,)),
        Instruction(2, "jne    1", 1, (outer,)),
        Instruction(3, "ret", 0, (outer,)),
        Instruction(50, "dec    %rax", 0, (inner,)),
        Instruction(51, in_callee, 50 if "j" in in_callee else 0, (inner,)),
        Instruction(52, "ret", 0, (inner,)),
    ]
    found = loops.as_compiled([loops.Loop(outer, loops.CALLS)], code)
    assert [loop.verdict for loop in found] == reported


@pytest.mark.parametrize(("cell", "is_blamed"), [("(%rsi)", True), ("0x6(%rax)", False)])
def test_one_cell_is_blamed_only_if_a_store_stays_there(cell, is_blamed):
    code = body(f"mov    %edx,{cell}", "add    $0x8,%rax")
    assert ("one cell" in loops.verdict_on([code], loops.NOT + loops.SAME_CELL)) == is_blamed


@pytest.mark.parametrize(
    ("complaint", "says"),
    [
        ("not suitable for gather load _22 = MEM[(const struct pixel *)p_119].red;", "neighbours"),
        ("relevant stmt not supported: _22 = _150->red;", "no vector form"),
        ("something new about _22", "no plain reason"),
    ],
)
def test_the_compilers_own_words_are_not_shown(complaint, says):
    reason = loops.reason_for([f"not vectorized: {complaint}"])
    assert says in reason and "_22" not in reason


@pytest.mark.parametrize("noisy", [False, True])
def test_a_noisy_run_is_pointed_out(monkeypatch, capsys, noisy):
    row = {"source": "student", "index": 0, "problem": "P", "device": "cpu", "description": ""}
    machine = {"cpu": "", "compiler": "", "flags": ""}
    result = {"noisy": noisy, "machine": machine, "scores": {}, "entries": [row | {"status": "x"}]}
    monkeypatch.setattr(explaining, "drive", lambda *_: result)
    monkeypatch.setattr(explaining.Explainer, "__init__", lambda *_: None)
    explaining.explain(Path(), [], "", [])
    assert ("Noisy" in capsys.readouterr().out) == noisy
