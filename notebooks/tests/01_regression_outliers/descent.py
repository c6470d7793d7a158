from otter.test_files import test_case

OK_FORMAT = False

name = "descent"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(fit_logistic, np):
    from mlcourse.checks import call

    def toy_gradient(w, X, y):
        return np.asarray(w) - [4, 8]

    X, y = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([-1, 1, 1])
    result = call(fit_logistic, gradient=toy_gradient, X=X, y=y, eta=0.25, steps=2)
    result.diagnose([1, 2], [1.75, 3.5], "This is w after one step. Count your updates.")
    result.equals(
        [1.75, 3.5], "Print w after each step. Do you call the gradient that you are given?"
    )

