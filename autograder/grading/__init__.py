"""`autograder grade`: from a download, through the judges, into the gradebook."""
