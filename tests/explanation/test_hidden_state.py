import regardless as rg


def explain(actions, init, guarantee="strong-cyclic", size=2):
    return rg.explain(
        rg.parse_pddl(
            f"""(define (domain d) (:predicates (live ?w) (safe) (good) (cut ?w) (noise ?w))
                {actions})""",
            f"""(define (problem p) (:domain d) (:objects {" ".join(f"w{n}" for n in range(size))})
                (:init {init}) (:goal (safe)))""",
        ),
        guarantee,
    )


CUT = "(:action snip :parameters (?w) :precondition (live ?w) :effect (safe))"
SWIPE = "(:action swipe :effect (when (good) (oneof (safe) (and))) :observe (safe))"


def test_two_worlds_that_no_sensor_tells_apart_are_named():
    why = explain(CUT, "(oneof (live w0) (live w1))")
    assert why.kind == "hidden state" and set(why.facts) == {"(live w0)", "(live w1)"}
    assert "No sensor ever tells them apart" in why.summary and "fails in" in why.details[0]
    assert "step 0" not in str(why)  # of a plan that is not shown


def test_the_two_are_found_among_very_many():
    probe = "(:action probe :parameters (?w) :precondition (cut ?w) :observe (live ?w))"
    lives = " ".join(f"(live w{n})" for n in range(12))
    noise = " ".join(f"(unknown (noise w{n}))" for n in range(12))
    reachable = " ".join(f"(cut w{n})" for n in range(12) if n not in (3, 8))
    why = explain(CUT + probe, f"(oneof {lives}) {noise} {reachable}", size=12)
    assert len(why.facts) == 2 and all("(live w" in world for world in why.facts)
    assert "(live w3)" in why.summary and "(live w8)" in why.summary


def test_a_start_that_is_lost_even_in_full_view_is_named():
    why = explain(SWIPE, "(unknown (good))")
    assert why.kind == "unreachable goal" and why.facts[-1] == "(good)"
    assert why.summary.startswith("If it starts with no uncertain atom true")


def test_outcomes_that_look_alike_are_named_with_their_run():
    toss = (
        "(:action toss :precondition (not (good)) :effect (and (good) (oneof (live w0) (live w1))))"
    )
    why = explain(CUT + toss + "(:action look :observe (good))", "")
    assert why.kind == "hidden state" and why.run == ("(toss)",)
    assert set(why.facts) == {"(live w0)", "(live w1)"}


def test_a_retry_is_named():
    why = explain(SWIPE, "(good)", "strong")
    assert (why.kind, why.actions) == ("loop", ("(swipe)",)) and why.run


def test_a_hopeless_start_is_named_by_its_fault_alone():
    task = rg.Task()
    Host = task.type("host", ["a", "b", "c"])
    (up, weak), host = task.predicates("up weak", Host), Host.variable("host")
    task.initially(rg.maybe(fact(each)) for each in Host for fact in (up, weak))
    task.action("patch", host, requires=(host != "c") | up(host), effect=~weak(host))
    task.action("ping", host, observes=up(host))
    task.goal(~weak(each) for each in Host)
    assert rg.explain(task).summary.startswith("If it starts with (weak c), seeing everything")
