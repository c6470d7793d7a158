"""What the gradebook gives back: tables, feedback, the class report and LMS files."""
