from otter.test_files import test_case

OK_FORMAT = False

name = "worst_errors"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(worst_errors, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 5], [1, 1], [-3, 0], [-1, 2]]), np.array([1, -1, 1, -1])
    pixels = np.array([[50.0, 80], [40, 40], [0, 30], [20, 50]])
    rows, pictures = call(worst_errors, w=np.array([1.0, 0]), X=X, y=y, pixels=pixels, k=3).parts(2)
    rows.diagnose([2, 1, 3], [2, 1], "Row 3 is classified correctly. Return only errors.")
    rows.equals([2, 1], "Give row numbers in X, with the lowest margin first.")
    rows.indices(2)
    pictures.equals([[0, 30], [40, 40]], "Take the pictures from pixels, in the order of rows.")

