"""The requests behind the page, and the command that serves them."""

import os
import signal
import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from support import autograder, rows

from autograder.gradebook import marks
from autograder.gradebook.book import FILE, Gradebook
from autograder.gradebook.grades import grades
from autograder.gradebook.marks import Mark
from autograder.intake.written import Part, WrittenAnswer
from autograder.marking import refresh
from autograder.marking.api import Desk
from autograder.marking.server import create_app
from mlcourse.answers import is_answer, question_of

TOKEN = "a-token"


class Tab:
    def __init__(self, app, name="one"):
        self.client, self.name = app.test_client(), name

    def ask(self, path, expected=200, **body):
        body = {"tab": self.name, "marker": self.name, "question": "why_convex"} | body
        response = self.client.post(f"/api/{path}", json=body, headers={"X-Token": TOKEN})
        assert response.status_code == expected, response.text
        return response.json

    def each(self, **place):
        """Open every answer of a question, with its student's name."""
        opened, seen = self.ask("move", names=True, **place), {}
        while opened["key"] not in seen:
            seen[opened["key"]] = opened
            opened = self.ask("move", to="next", key=opened["key"], names=True, **place)
        return list(seen.values())

    def open(self, student, **place):
        return next(opened for opened in self.each(**place) if student in opened["answer_html"])

    def mark(self, opened, expected=200, **mark):
        place = {key: opened[key] for key in ("question", "key", "version")}
        return self.ask("mark", expected, mark={"answer_digest": opened["digest"]} | mark, **place)


@pytest.fixture
def app(course):
    desk = Desk(course.out, TOKEN, refresh.Refresher(course.out))
    yield create_app(desk)
    desk.refresher.close()


@pytest.fixture
def tab(app):
    return Tab(app)


def graded(course):
    with Gradebook(course.out) as book:
        return {grade.record.student: grade for grade in grades(book)}


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_every_request_for_data_needs_the_token(app):
    client = app.test_client()
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/api")]
    assert len(rules) > 10
    for rule in rules:
        method = "POST" if "POST" in rule.methods else "GET"
        for headers in ({}, {"X-Token": "é"}, {"Cookie": f"token={TOKEN}"}):
            assert client.open(rule.rule, method=method, headers=headers).status_code == 401
    assert client.post(f"/api/overview?token={TOKEN}", json={}).status_code == 401
    assert TOKEN not in client.get("/").text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("[::1]:1", 200),
        ("example.org", 403),
        ("localhost.example.org", 403),
    ],
)
def test_only_loopback_names_are_served(app, host, status):
    response = app.test_client().post(
        "/api/overview", json={}, headers={"Host": host, "X-Token": TOKEN}
    )
    assert response.status_code == status
    assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in response.headers


def test_bad_requests_are_refused_and_store_nothing(course, tab):
    opened = tab.open("adele")
    tab.mark(opened, 400, adjustment=float("nan"))
    tab.mark(opened, 400, comment="\ud800")
    tab.mark(opened, 413, comment="x" * 2**20)
    tab.mark(opened | {"key": "adele"}, 404)
    tab.mark(opened | {"question": "hinge"}, 404)
    tab.ask("points", 400, key=opened["key"], item="mean", before=1, points=15)
    tab.ask("points", 404, key=opened["key"], item="other", before=1, points=1)
    assert not course.marks()


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    path=st.sampled_from(["move", "pulse", "mark", "points", "zeros", "list", "source"]),
    body=st.dictionaries(
        st.sampled_from(["question", "key", "to", "mark", "version", "versions", "names"]),
        st.sampled_from(["why_convex", "untouched", "next", "", None, True, 1e308, {"a": "b"}, []]),
    ),
)
def test_no_request_breaks_the_server(tab, path, body):
    response = tab.client.post(f"/api/{path}", json=body, headers={"X-Token": TOKEN})
    assert response.status_code in (200, 400, 404)


def test_a_repeated_save_is_no_conflict(course, tab):
    opened = tab.open("adele")
    assert tab.mark(opened, items=["mean"]) == tab.mark(opened, items=["mean"])
    assert tab.mark(opened, 409, items=["pieces"])["mark"]["items"] == ["mean"]


def test_of_markers_who_save_at_once_exactly_one_wins(course, tab):
    opened, barrier = tab.open("adele"), threading.Barrier(4)

    def save(number):
        mark = Mark(opened["digest"], comment=str(number))
        with Gradebook(course.out) as book:
            barrier.wait()
            try:
                return marks.save_mark(book, "adele", "why_convex", mark)
            except marks.Conflict:
                return None

    with ThreadPoolExecutor(4) as pool:
        assert list(filter(None, pool.map(save, range(4)))) == [course.marks()["adele"]]


def test_the_last_open_answer_is_left_to_the_marker_who_has_it(app, tab):
    other = Tab(app, "two")
    assert other.ask("move", question="extra")["label"] == "Answer 1 of 1"
    assert tab.ask("move", question="extra", to="open", key="gone")["key"] is None
    other.ask("leave")
    assert tab.ask("move", question="extra", to="open", key="gone")["company"] is None


def test_the_group_decision_never_overwrites_another(app, course, tab):
    versions, group = tab.ask("overview")["versions"], tab.open("esme")
    Tab(app, "two").mark(group, items=["mean"])
    assert tab.mark(group, 409)["mark"]["marker"] == "two"
    assert tab.ask("zeros", versions=versions)["skipped"] == ["Convexity"]
    assert graded(course)["esme"].written == 1


def test_the_group_follows_a_regrade(course, tab):
    group = tab.open("esme")
    tab.mark(tab.open("adele"), items=["mean"])
    tab.mark(group, comment="No answer.")
    versions = tab.ask("overview")["versions"]
    course.hand_in("esme", why_convex="Late.", steps="Late.")
    course.hand_in("adele")
    course.hand_in("farid")
    course.grade()

    assert tab.ask("zeros", versions=versions)["skipped"] == ["Step sizes"]
    assert not course.marks("steps")
    for student in ("esme", "adele"):
        opened = tab.open(student)
        assert (opened["status"], opened["label"][:6]) == ("changed", "Answer")
    group = tab.open("farid")
    assert (group["status"], group["label"]) == ("changed", "2 untouched answers")
    assert tab.ask("zeros", versions=tab.ask("overview")["versions"])["skipped"] == []
    assert course.marks()["farid"].comment == "No answer."
    assert course.marks()["adele"].items == ("mean",)


def test_a_fixed_test_keeps_the_marks_and_lists_the_changed_scores(course, tab):
    notebook = course.notebook(why_convex="Text.")
    cell = next(c for c in notebook["cells"] if is_answer(c) and question_of(c) == "descend")
    cell["source"] = cell["source"].replace("range(steps)", "range(min(steps, 20))")
    course.hand_in("adele", notebook)
    course.grade()
    opened = tab.open("adele")
    tab.mark(opened, items=["mean"], adjustment=0.25, comment="Nearly.")
    tab.ask("points", key=opened["key"], item="mean", before=1, points=1.5)
    before, order = course.marks(), [opened["key"] for opened in tab.each()]
    assert graded(course)["adele"].scores["descend"] == 4

    text = course.master.read_text(encoding="utf-8")
    text = text.replace("0.02, 20)", "0.02, 30)").replace(
        "Why is the mean", "Why, then, is the mean"
    )
    course.master.write_text(text, encoding="utf-8")
    with ThreadPoolExecutor() as pool:
        regrade, bruno, saves = pool.submit(course.grade), tab.open("bruno"), 0
        while not (saves and regrade.done()):
            saves += 1
            bruno |= tab.mark(bruno, comment=f"Save {saves}.")
            time.sleep(0.2)

    assert "adele: descend 4 -> 1" in regrade.result()
    assert course.marks()["adele"] == before["adele"]
    assert course.marks()["bruno"].comment == f"Save {saves}."
    row, opened = rows(course.out)["adele"], tab.open("adele")
    assert (row["descend"], row["why_convex"], opened["status"]) == ("1", "1.75", "marked")
    assert "Why, then" in opened["question_html"]
    assert sorted(order) == sorted(opened["key"] for opened in tab.each())


def test_points_set_back_follow_the_master_again(course, tab):
    place = {"key": "untouched", "item": "mean"}
    assert tab.ask("points", before=1, points=0.5, **place)["rubric"][1]["original"] == 1
    tab.ask("points", before=0.5, points=1, **place)
    with Gradebook(course.out) as book:
        assert not book.db.execute("SELECT * FROM rubric_points").fetchall()


def test_an_override_needs_no_mark(course, tab):
    autograder("override", course.out, "adele", "--points", 5, "--reason", "Agreed.")
    opened = tab.open("adele")
    assert (opened["status"], opened["tally"]["done"]) == ("overridden", 1)


def test_an_unsure_region_is_explained_and_the_declaration_goes_with_the_name(course, tab):
    def answer(text, sure):
        return WrittenAnswer(text, (Part("markdown", text),), sure, untouched=False)

    answers = {"why_convex": answer("Region.", False), "declaration": answer("With Bruno.", True)}
    with Gradebook(course.out) as book:
        book.store(book.record("adele"), book.code("adele"), answers, {})
    opened = tab.open("Region.")
    assert "not in its usual place" in opened["answer_html"]
    assert "With Bruno." in opened["answer_html"]
    assert "Bruno" not in tab.ask("move", key=opened["key"])["answer_html"]


def test_a_class_of_a_thousand(course, tab):
    def size():
        return len(str(tab.ask("move", key=key)))

    key = tab.open("adele")["key"]
    small = size()
    with Gradebook(course.out) as book, book.transaction():
        for number in range(995):
            like = ("adele", "esme")[number % 2]
            record = replace(book.record(like), student=f"synthetic_{number}")
            book.store(record, {}, {"why_convex": book.answer(like, "why_convex")}, {})
    assert size() < small + 100
    group = tab.ask("move", key="untouched")
    assert tab.mark(group)["tally"] == {"all": 1000, "done": 499, "changed": 0}
    assert tab.ask("list")["html"].count("<tr>") == 502


def test_a_save_that_the_disk_refuses_is_reported(course, tab):
    opened = tab.open("adele")
    with sqlite3.connect(course.out / FILE) as db:
        db.execute(
            "CREATE TRIGGER full BEFORE INSERT ON marks BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
    db.close()
    assert "full" in tab.mark(opened, 503)["error"]


def test_the_files_follow_when_marking_pauses(course, tab, monkeypatch):
    monkeypatch.setattr(refresh, "IDLE_SECONDS", 0.01)
    tab.mark(tab.open("adele"), items=["mean"])
    eventually(lambda: "are up to date" in tab.ask("overview")["html"])
    assert rows(course.out)["adele"]["why_convex"] == "1"


def test_files_that_cannot_be_written_are_reported(course, tab):
    (course.out / "grades.csv").unlink()
    (course.out / "grades.csv").mkdir()
    tab.ask("refresh")
    assert "could not be written" in tab.ask("overview")["html"]
    (course.out / "grades.csv").rmdir()


def test_the_command_listens_on_loopback_and_writes_the_files_on_hang_up(course, serve, tmp_path):
    seen = tmp_path / "seen.html"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\ncp "${{1#file://}}" {seen}\n')
    browser.chmod(0o700)
    environment = os.environ | {"BROWSER": str(browser)}
    server = serve(course.out, "--port", "0", env=environment)
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets} == {"127.0.0.1"}
    eventually(lambda: seen.exists() and server.address in seen.read_text())
    with Gradebook(course.out) as book:
        marks.save_mark(book, "adele", "steps", Mark(book.answer("adele", "steps").digest, (), 2))
    server.stop(signal.SIGHUP)
    assert rows(course.out)["adele"]["steps"] == "2"
    assert not list(course.out.glob("marking-*"))


def test_the_command_says_why_it_cannot_start(course, tmp_path):
    assert "has no gradebook" in autograder("mark", tmp_path, check=False).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = autograder("mark", course.out, "--port", taken.getsockname()[1], check=False)
    assert "Choose another" in done.stderr
