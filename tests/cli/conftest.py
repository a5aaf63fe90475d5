import subprocess
import sys

import pytest

DOMAIN = """(define (domain gate) (:predicates (open) (through))
  (:action swipe :effect (oneof (open) (and)))
  (:action walk :precondition (open) :effect (through)))"""
PROBLEM = "(define (problem in) (:domain gate) (:init) (:goal (through)))"

# Its only plan counts to 2^40 in binary, so no search can finish.
COUNTER = """(define (domain counter) (:predicates (on ?b) (below ?a ?b))
  (:action carry :parameters (?b)
    :precondition (and (not (on ?b)) (forall (?a) (imply (below ?a ?b) (on ?a))))
    :effect (and (on ?b) (forall (?a) (when (below ?a ?b) (not (on ?a)))))))"""
BITS = range(40)
COUNT = f"""(define (problem count) (:objects {" ".join(f"b{bit}" for bit in BITS)})
  (:init {" ".join(f"(below b{low} b{high})" for high in BITS for low in range(high))})
  (:goal (forall (?b) (on ?b))))"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with an easy task, `gate in`, and an endless one, `counter count`."""
    for name, text in {"gate": DOMAIN, "in": PROBLEM, "counter": COUNTER, "count": COUNT}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start():
    """Starts `regardless` with a line of arguments, as a process of its own."""
    started = []

    def launch(line, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        command = [sys.executable, "-m", "regardless", *line.split()]
        started.append(subprocess.Popen(command, **options))
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def cli(start):
    """Runs it to the end, and gives the exit code, standard output and standard error."""

    def finish(line, **options):
        process = start(line, **options)
        out, err = process.communicate(timeout=60)
        return process.returncode, out, err

    return finish
