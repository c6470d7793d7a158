"""From a download, as the LMS gave it, to each student's notebook. Nothing is altered."""
