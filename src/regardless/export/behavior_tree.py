"""A plan as XML for BehaviorTree.CPP 4.

A tree cannot share a part or jump back, so this one is a state machine: the blackboard entry
`step` says where the plan is, and a loop runs that step's subtree until `step` says stop. The size
is linear in the plan. Steps are grouped by number, so finding one takes a few tests.
"""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from regardless.export.diagram import printable
from regardless.plan.model import Branch, Plan, Tests
from regardless.plan.wording import show, split_literal

STOP = -1
GROUP_SIZE = 16


def behavior_tree_text(plan: Plan) -> str:
    root = Element("root", BTCPP_format="4", main_tree_to_execute="Plan")
    main = SubElement(SubElement(root, "BehaviorTree", ID="Plan"), "Sequence")
    entry = plan.entry if len(plan.entry) > 1 else (plan.entry[0]._replace(test=()),)
    _add_branches(main, entry, plan.tests)
    if plan.steps:
        # The loop ends when no step matches or one fails. The last test tells the two apart.
        loop = SubElement(SubElement(main, "ForceSuccess"), "KeepRunningUntilFailure")
        _add_steps(loop, plan, range(len(plan.steps)))
    SubElement(main, "ScriptCondition", name="goal", code=f"step == {STOP}")
    models = SubElement(root, "TreeNodesModel")
    SubElement(SubElement(models, "Action", ID="Perform"), "input_port", name="action")
    SubElement(SubElement(models, "Condition", ID="Holds"), "input_port", name="fact")
    indent(root)
    return tostring(root, encoding="unicode") + "\n"


def _add_steps(parent: Element, plan: Plan, steps: range) -> None:
    if len(steps) == 1:
        step = plan.steps[steps[0]]
        node = SubElement(parent, "Sequence", _failureIf=f"step != {steps[0]}")
        action = step.action if plan.tests == "literals" else f"({show(step.action)})"
        SubElement(node, "Action", ID="Perform", action=printable(action))
        _add_branches(node, step.then, plan.tests)
        return
    group = SubElement(parent, "Fallback", _failureIf=f"step < {steps[0]} || step > {steps[-1]}")
    size = -(-len(steps) // GROUP_SIZE)
    for first in range(0, len(steps), size):
        _add_steps(group, plan, steps[first : first + size])


def _add_branches(parent: Element, branches: tuple[Branch, ...], kind: Tests) -> None:
    if len(branches) > 1:
        parent = SubElement(parent, "Fallback")
    for test, goto in branches:
        jump = f"step := {STOP if goto is None else goto}"
        if not test:
            SubElement(parent, "Script", code=jump)
            break
        node = SubElement(parent, "Sequence" if kind == "literals" else "Fallback", _onSuccess=jump)
        for item in test:
            if kind == "literals":
                fact, value = split_literal(item)
            else:
                # The brackets keep a value such as {a} from being read as a blackboard entry.
                fact, value = f"({'State' if kind == 'states' else 'Percept'} = {show(item)})", True
            holder = node if value else SubElement(node, "Inverter")
            SubElement(holder, "Condition", ID="Holds", fact=printable(fact))
