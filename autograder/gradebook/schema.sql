-- Format version 1. Columns of type BLOB, apart from an image's content, hold JSON.

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value BLOB NOT NULL
);

-- Written by `autograder grade`.

CREATE TABLE submissions (
    student TEXT PRIMARY KEY,
    record BLOB NOT NULL,
    code BLOB NOT NULL
);

CREATE TABLE answers (
    student TEXT NOT NULL,
    question TEXT NOT NULL,
    digest TEXT NOT NULL,
    untouched INTEGER NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (student, question)
);
CREATE INDEX answer_states ON answers (question, student, digest, untouched);

CREATE TABLE images (
    digest TEXT PRIMARY KEY,
    mime TEXT NOT NULL,
    content BLOB NOT NULL
);

-- Written by staff. Grading never touches these.

CREATE TABLE marks (
    question TEXT NOT NULL,
    student TEXT NOT NULL,
    mark BLOB NOT NULL,
    PRIMARY KEY (question, student)
) WITHOUT ROWID;

CREATE TABLE rubric_points (
    question TEXT NOT NULL,
    item TEXT NOT NULL,
    points REAL NOT NULL,
    PRIMARY KEY (question, item)
);

CREATE TABLE adjustments (
    student TEXT PRIMARY KEY, -- Who may have handed in nothing.
    adjustments BLOB NOT NULL
);
