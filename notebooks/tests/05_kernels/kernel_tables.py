from otter.test_files import test_case

OK_FORMAT = False

name = "kernel_tables"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(kernel_tables, np):
    from mlcourse.checks import call

    def linear(A, B):
        return np.inner(A, B)

    X_train, X_test = np.array([[1.0], [5]]), np.array([[9.0]])
    result = call(kernel_tables, kernel=linear, X_train=X_train, X_test=X_test)
    K, K_test = result.parts(2)
    K.diagnose([[1, 5], [5, 25]], [[1, -1], [-1, 1]], "These are the raw features.")
    K.equals([[1, -1], [-1, 1]], "The training values should become -1 and 1.")
    K_test.equals([[-3, 3]], "Which mean and standard deviation did the test point get?")
    result.keeps_inputs()

