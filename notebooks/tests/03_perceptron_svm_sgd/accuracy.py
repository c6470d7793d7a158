from otter.test_files import test_case

OK_FORMAT = False

name = "accuracy"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(accuracy, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0, 1], [0, 3], [1, 1], [3, 1]]), np.array([1, -1, 1, -1])
    result = call(accuracy, w=np.array([1.0, -1]), X=X, y=y)
    result.diagnose(75, 0.75, "Return a fraction, not a percentage.")
    result.diagnose(0.5, 0.75, "The third row scores exactly 0. What does that predict?")
    result.equals(0.75, "Print your predictions beside the labels.")

