from otter.test_files import test_case

OK_FORMAT = False

name = "tune_and_test"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_case(tune_and_test, np):
    from mlcourse.checks import call

    def estimate(setting, X, y):
        return {"a": 0.7, "b": 0.9, "c": 0.9}[setting]

    def learn(setting, X_train, y_train, X_new):
        return np.asarray(X_new)[:, 0]

    train = {"X": np.array([[1.0], [-1]]), "y": np.array([1, -1])}
    test = {
        "X_test": np.array([[2.0], [0], [-1], [-3], [4]]),
        "y_test": np.array([1, 1, -1, -1, -1]),
    }
    result = call(
        tune_and_test, estimate=estimate, learn=learn, settings=["a", "b", "c"], **train, **test
    )
    best, accuracy = result.parts(2)
    best.equals(1, "Return the position of the first of the best settings.")
    accuracy.diagnose(0.9, 0.8, "That is the estimate, not the accuracy on the test points.")
    accuracy.equals(0.8, "Compare with the paper case. What does a score of 0 predict?")

