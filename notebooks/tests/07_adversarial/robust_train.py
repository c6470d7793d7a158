from otter.test_files import test_case

OK_FORMAT = False

name = "robust_train"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(robust_train, np):
    from mlcourse.checks import call

    def bowl(theta, b, X, y, eps):
        return np.asarray(theta) - 1.0, b + 2.0

    X, y = np.array([[1.0], [2], [3]]), np.array([1, -1, 1])
    result = call(robust_train, subgradient=bowl, X=X, y=y, eps=0.1, eta=0.5, steps=2)
    result.diagnose(([0.5], -1), ([0.75], -1.5), "That is where the first step ends.")
    result.equals(([0.75], -1.5), "Print theta and b after each step.")

