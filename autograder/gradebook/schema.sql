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

-- What a later upload, or a later release, replaced.

CREATE TABLE earlier_submissions (
    student TEXT NOT NULL,
    files_hash TEXT NOT NULL,
    record BLOB NOT NULL,
    code BLOB NOT NULL,
    PRIMARY KEY (student, files_hash)
);

CREATE TABLE earlier_answers (
    student TEXT NOT NULL,
    question TEXT NOT NULL,
    digest TEXT NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (student, question, digest)
);

-- Each record that has changed since a run last reached its summary, as it was then.

CREATE TABLE unreported (
    student TEXT PRIMARY KEY,
    record BLOB NOT NULL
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
