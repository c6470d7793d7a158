from gradebooks import book_fixture  # noqa: F401
