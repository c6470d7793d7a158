from otter.test_files import test_case

OK_FORMAT = False

name = "as_image"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(as_image, np):
    from mlcourse.checks import call

    result = call(as_image, w=np.array([1.0, -2, 3, 4, 5, -6]), width=3)
    expected = [[1, -2, 3], [4, 5, -6]]
    result.diagnose([[1, 3, 5], [-2, 4, -6]], expected, "This fills columns first. Fill rows.")
    result.equals(expected, "The first `width` weights make the top row.")

