from otter.test_files import test_case

OK_FORMAT = False

name = "newton_regression"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(newton_as_regression, np):
    from mlcourse.checks import call

    w, X, y = np.array([0, np.log(3)]), np.array([[1.0, 0], [1, 1]]), np.array([-1, 1])
    matrix, targets = call(newton_as_regression, w=w, X=X, y=y).parts(2)
    A = matrix.array(None, 2)
    matrix.require(
        np.allclose(32 * A.T @ A, [[7, 3], [3, 3]]),
        "X_tilde.T @ X_tilde = [[7, 3], [3, 3]] / 32",
        "Print this product, and compare it with H.",
    )
    targets.require(
        np.allclose(8 * A.T @ targets.array(len(A)), [-1, 1]),
        "X_tilde.T @ y_tilde = [-1, 1] / 8",
        "Print this product, and compare it with minus the gradient.",
    )

