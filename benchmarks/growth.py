"""Tasks whose size doubles, to see that time and memory follow the size of the job.

python benchmarks/growth.py FOLDER
regardless bench FOLDER/index.csv --time-limit 30
"""

import sys
from pathlib import Path
from random import Random


def problem(objects, facts, goal):
    return f"""(define (problem p) (:domain d) (:objects {" ".join(objects)})
      (:init {" ".join(facts)}) (:goal {goal}))"""


def line(size):
    """Walk a long line of places."""
    domain = """(define (domain d) (:predicates (at ?p) (next ?p ?q))
      (:action walk :parameters (?p ?q) :precondition (and (at ?p) (next ?p ?q))
       :effect (and (not (at ?p)) (at ?q))))"""
    links = [f"(next p{n} p{n + 1}) (next p{n + 1} p{n})" for n in range(size - 1)]
    places = [f"p{n}" for n in range(size)]
    return domain, problem(places, ["(at p0)", *links], f"(at p{size - 1})")


def network(size):
    """Raise links until one node reaches all. The rules themselves grow with the square."""
    domain = """(define (domain d) (:predicates (cable ?a ?b) (up ?a ?b) (reaches ?a ?b))
      (:derived (reaches ?a ?b) (or (up ?a ?b) (exists (?c) (and (up ?a ?c) (reaches ?c ?b)))))
      (:action raise :parameters (?a ?b) :precondition (and (cable ?a ?b) (not (up ?a ?b)))
       :effect (oneof (and) (and (up ?a ?b) (up ?b ?a)))))"""
    cables = [f"(cable n{n} n{(n + gap) % size})" for n in range(size) for gap in (1, 7)]
    goal = "(forall (?n) (or (= ?n n0) (reaches n0 ?n)))"
    return domain, problem([f"n{n}" for n in range(size)], cables, goal)


def boxes(size):
    """Find an object behind one of many boxes, with a hand that may miss."""
    domain = """(define (domain d)
      (:predicates (at ?b) (behind ?b) (aside ?b) (held ?b) (free) (got))
      (:action go :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))
      (:action lift :parameters (?b) :precondition (and (at ?b) (free) (not (aside ?b)))
       :effect (oneof (and) (and (held ?b) (not (free)))) :observe (free))
      (:action put :parameters (?b) :precondition (held ?b)
       :effect (and (aside ?b) (free) (not (held ?b))))
      (:action look :parameters (?b) :precondition (and (at ?b) (aside ?b)) :observe (behind ?b))
      (:action take :parameters (?b) :precondition (and (at ?b) (free) (aside ?b) (behind ?b))
       :effect (got)))"""
    names = [f"b{n}" for n in range(size)]
    where = " ".join(f"(behind {name})" for name in names)
    return domain, problem(names, ["(free) (at b0)", f"(oneof {where})"], "(got)")


def orders(size):
    """Each order wants half the parcels in given bays, and is followed by any other, or by none."""
    random, kinds, bays = Random(size), range(6), [f"b{n}" for n in range(6)]
    parcels = [f"p{n}" for n in range(size)]
    wishes = " ".join(f"(wanted o{kind})" for kind in kinds)
    domain = f"""(define (domain d) (:types parcel bay order)
      (:constants {" ".join(f"o{kind}" for kind in kinds)} - order)
      (:predicates (in ?p - parcel ?b - bay) (on-cart ?p - parcel) (cart ?b - bay) (closed)
                   (wanted ?o - order) (lists ?o - order ?p - parcel ?b - bay))
      (:action push :parameters (?a ?b - bay) :precondition (cart ?a)
       :effect (and (not (cart ?a)) (cart ?b)))
      (:action load :parameters (?p - parcel ?b - bay) :precondition (and (cart ?b) (in ?p ?b))
       :effect (and (not (in ?p ?b)) (on-cart ?p)))
      (:action unload :parameters (?p - parcel ?b - bay) :precondition (and (cart ?b) (on-cart ?p))
       :effect (and (not (on-cart ?p)) (in ?p ?b)))
      (:action confirm :parameters (?o - order)
       :precondition (and (wanted ?o)
         (forall (?p - parcel ?b - bay) (imply (lists ?o ?p ?b) (in ?p ?b))))
       :effect (and (not (wanted ?o)) (oneof (closed) {wishes}))))"""
    facts = ["(cart b0) (wanted o0)", *(f"(in {parcel} b0)" for parcel in parcels)]
    for kind in kinds:
        listed = random.sample(parcels, size // 2)
        facts += [f"(lists o{kind} {parcel} {random.choice(bays)})" for parcel in listed]
    return domain, problem([*parcels, "- parcel", *bays, "- bay"], facts, "(closed)")


def form(size):
    """Fill in a form. Each prompt may end the session, and the check may blank any one field."""
    fields = [f"f{n}" for n in range(size)]
    blanks = " ".join(f"(not (filled {field}))" for field in fields)
    domain = f"""(define (domain d) (:constants {" ".join(fields)})
      (:predicates (filled ?f) (garbled ?f) (quit) (done))
      (:action prompt :parameters (?f)
       :precondition (and (not (filled ?f)) (not (garbled ?f)) (not (quit)))
       :effect (oneof (filled ?f) (garbled ?f) (quit)))
      (:action clear :parameters (?f) :precondition (garbled ?f) :effect (not (garbled ?f)))
      (:action check :precondition (forall (?f) (filled ?f)) :effect (oneof (done) {blanks}))
      (:action leave :precondition (quit) :effect (done)))"""
    return domain, problem([], [], "(done)")


SIZES = {
    line: (20_000, 40_000, 80_000),
    network: (25, 50, 100),
    boxes: (16, 32, 64),
    orders: (8, 16, 32),
    form: (125, 250, 500),
}


def write(folder):
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["set,family,domain,problem,expected"]
    for make, sizes in SIZES.items():
        for size in sizes:
            name = f"{make.__name__}-{size}"
            for part, text in zip(("domain", "problem"), make(size), strict=True):
                (folder / f"{name}-{part}.pddl").write_text(text)
            rows.append(f"growth,{name},{name}-domain.pddl,{name}-problem.pddl,plan")
    (folder / "index.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
