from otter.test_files import test_case

OK_FORMAT = False

name = "kernel_scores"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(kernel_scores, np):
    from mlcourse.checks import call

    def squared_product(A, B):
        return np.inner(A, B) ** 2

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    alpha, Z = np.array([2.0, 1, 0]), np.array([[1.0, 1], [3, 0]])
    result = call(kernel_scores, alpha=alpha, X=X, y=y, Z=Z, kernel=squared_product)
    result.diagnose([4, 6], [-2, 18], "These are linear scores. Where did you use the kernel?")
    result.equals([-2, 18], "Write out the three terms of the first score.")
    result.keeps_inputs()

