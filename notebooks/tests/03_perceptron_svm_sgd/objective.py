from otter.test_files import test_case

OK_FORMAT = False

name = "objective"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(objective, np):
    from mlcourse.checks import call

    X, y = np.array([[1.0, 1], [0.5, 0], [0, 1]]), np.array([1, 1, -1])
    result = call(objective, w=np.array([1.0, 2]), X=X, y=y, C=6.0)
    result.diagnose(23.5, 9.5, "That is the objective of Section 3, with summed losses.")
    result.equals(9.5, "Print the two terms separately: they should be 2.5 and 7.")

